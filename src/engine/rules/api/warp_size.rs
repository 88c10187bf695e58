//! Makes the host's questions about the warp size answer 32, as the device code's warps do.

use crate::engine::lex::{Kind, back};
use crate::engine::options::Warp;
use crate::engine::rules::Context;
use crate::engine::rules::device_properties::DeviceProperties;
use crate::engine::source::{Mark, Site};
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path;

const HEADER: &str = "hipify/warp_size.h";

pub fn apply(cx: &mut Context<'_>) {
    if cx.options.warp != Warp::Lanes32 || !cx.file.traits_around().sees_toolkit() {
        return;
    }
    let properties = DeviceProperties::default();
    for at in
        cx.source.marked(Mark::WarpSize).filter(|&at| cx.tokens.is_member_access(at)).collect::<Vec<_>>()
    {
        let is_ambiguous = cx.file.declarations(b"warpSize").next().is_some();
        // In C++, the header looks at the type.
        let may_be_properties = || match tree_path::has_extension(cx.source.path(), &["c", "h"]) {
            true => properties.has_member(cx, at),
            false => properties.may_have_member(cx, at) && cx.tokens.word(back(at, 2)) != b"this",
        };
        if !cx.reach(at).is_amd_only && (!is_ambiguous || may_be_properties()) {
            wrap_member(cx, at);
        }
    }
    for &site in &cx.source.sites {
        match cx.tokens.word(site.token) {
            b"cudaDeviceGetAttribute" => redirect_query(cx, site, "hipify_device_get_attribute"),
            b"cuDeviceGetAttribute" => redirect_query(cx, site, "hipify_driver_device_get_attribute"),
            _ => {}
        }
    }
}

fn wrap_member(cx: &mut Context<'_>, member: usize) {
    let tokens = cx.tokens;
    let Some(start) = cx.syntax.operand_start(member + 1).filter(|&start| start + 1 < member) else { return };
    let is_step =
        |at: usize| matches!(tokens.spelling(at), b"+" | b"-") && tokens.kind(at) == tokens.kind(at + 1);
    let is_assigned = match (tokens.kind(member + 1), tokens.kind(member + 2)) {
        (Kind::Punct(b'='), next) => next != Kind::Punct(b'='),
        (Kind::Punct(b'!' | b'<' | b'>'), Kind::Punct(b'=')) => false,
        (Kind::Punct(_), Kind::Punct(b'=')) => true,
        (Kind::Punct(b'<' | b'>'), Kind::Punct(_)) => tokens.is_punct(member + 3, b'='),
        _ => is_step(member + 1) || is_step(back(start, 2)),
    };
    let is_addressed = tokens.is_punct(back(start, 1), b'&')
        && matches!(tokens.kind(back(start, 2)), Kind::Open(_) | Kind::Punct(b',' | b'='));
    if is_assigned || is_addressed || tokens.is_called(member) {
        return;
    }
    let star = if tokens.kind(member - 1) == Kind::Arrow { "*" } else { "" };
    let offset = tokens.range(start).start;
    cx.replace(offset..offset, format!("HIPIFY_WARP_SIZE_OF({star}"), ChangeKind::Call, None);
    cx.also_replace(tokens.range(member - 1), "");
    cx.also_replace(tokens.range(member), ")");
    cx.need_header(HEADER);
}

/// Sends a query through our wrapper, unless it plainly asks for another attribute.
fn redirect_query(cx: &mut Context<'_>, site: Site, wrapper: &str) {
    let at = site.token;
    let Some(entry) = cx.resolver.name(site).filter(|entry| !entry.is_users && entry.header().is_none())
    else {
        return;
    };
    let Some(attribute) = cx.syntax.arguments(at).and_then(|arguments| arguments.get(1).cloned()) else {
        return;
    };
    let is_other = |name: &[u8]| {
        (name.starts_with(b"cudaDevAttr") && name != b"cudaDevAttrWarpSize")
            || (name.starts_with(b"CU_DEVICE_ATTRIBUTE_") && name != b"CU_DEVICE_ATTRIBUTE_WARP_SIZE")
    };
    let is_projects = cx.resolver.own(site, |own| own.is_global || own.is_aliased);
    if !is_other(cx.tokens.word(attribute.end - 1)) && !is_projects && !cx.reach(at).is_amd_only {
        cx.claimed.insert(at);
        cx.libraries.insert(entry.library);
        cx.rename(at, wrapper, ChangeKind::Call, Some(entry.library));
        cx.need_header(HEADER);
    }
}
