//! Goes through a file's `asm` statements, and chooses a form for each.

use std::ops::Range;

use super::body::{Body, comment, instructions};
use super::dialect::{Dialect, dialect};
use super::layout::Piece;
use super::macros::{Filling, Macros};
use super::opcode::has_modifier;
use super::parse::{Item, Program, parse};
use super::rewrite::{Rewrite, inline_spellings};
use super::scope::Scopes;
use super::statement::{Operand, Statement};
use super::table::REGISTERS;
use super::template::{Template, encode};
use super::writer::{Site, Writer};
use super::{Finding, Outcome, Surroundings};
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens};

/// More than nvcc takes.
const MOST_OPERANDS: usize = 1024;

struct Translator<'a> {
    around: &'a dyn Surroundings,
    scopes: Scopes,
}

/// What becomes of the statements that start at some tokens, which are in order. Other assembly has no outcome.
pub fn translate(tokens: Tokens, keywords: &[usize], around: &dyn Surroundings) -> Vec<Outcome> {
    if keywords.is_empty() {
        return Vec::new();
    }
    let macros = Macros::new(tokens);
    let mut translator = Translator { around, scopes: Scopes::default() };
    let (mut outcomes, mut done) = (Vec::new(), 0);
    for (index, &keyword) in keywords.iter().enumerate() {
        let statement = Statement::read(tokens, keyword, |at| macros.is_constraint(at));
        let Some(statement) = statement.filter(|_| keyword >= done) else { continue };
        done = statement.close;
        let block_end = tokens.enclosing(keyword).and_then(|open| tokens.partner(open));
        let reach = block_end.or(macros.end_of_body(keyword)).unwrap_or(usize::MAX);
        let site = Site {
            tokens,
            macros: &macros,
            statement: &statement,
            operands: statement.operands.as_deref().unwrap_or_default(),
            starts_statement: macros.starts_body(keyword) || starts_statement(tokens, keyword),
            is_followed: keywords.get(index + 1).is_some_and(|&next| next < reach),
            scope_end: block_end.unwrap_or(usize::MAX),
            tiles: around.tiles(keyword),
        };
        outcomes.extend(translator.statement(site));
    }
    for place in translator.scopes.never_closed() {
        let later = outcomes.partition_point(|outcome| tokens.range(outcome.keyword).start <= place);
        if let Some(outcome) = outcomes[..later].last_mut() {
            outcome.findings.push(Finding::malformed(place, "a `{` is never closed"));
        }
    }
    outcomes
}

fn starts_statement(tokens: Tokens, keyword: usize) -> bool {
    matches!(
        tokens.kind_before(keyword),
        Kind::Punct(b';' | b':') | Kind::Open(b'{') | Kind::Close(b'}') | Kind::EndOfDirective
    )
}

impl Translator<'_> {
    fn statement(&mut self, site: Site) -> Option<Outcome> {
        let statement = site.statement;
        let open = Template::new(site.tokens, statement, |_| None);
        let holes: Vec<_> = statement.holes().collect();
        let fillings = if holes.is_empty() { None } else { site.macros.fillings(&holes) }.unwrap_or_default();
        let dialect = match fillings.iter().max_by_key(|filling| filling.iter().map(Vec::len).sum::<usize>())
        {
            Some(filling) => dialect(&filled(site, filling)),
            None => dialect(&open),
        };
        let is_device_code = || self.around.is_device_code(statement.keyword);
        match dialect {
            Dialect::Ptx => {}
            Dialect::Empty => return self.empty(site),
            Dialect::Unknown if !statement.is_name_of_symbol(site.tokens) && is_device_code() => {}
            Dialect::Unknown | Dialect::Amd => return None,
        }

        let place = site.tokens.range(statement.keyword).start;
        if statement.operands.is_none()
            || statement.parts.is_empty()
            || site.operands.len().max(holes.len()) > MOST_OPERANDS
        {
            let findings = vec![Finding::unsupported(place, "operands that macros or directives hide")];
            return Some(Outcome { keyword: statement.keyword, findings, ..Outcome::default() });
        }
        if site.operands.iter().any(|operand| operand.constraint == "C") {
            return Some(
                self.failed(site, Finding::unsupported(place, "text that a `\"C\"` operand supplies")),
            );
        }
        Some(if holes.is_empty() { self.plain(site, &open) } else { self.with_holes(site, &open, &fillings) })
    }

    /// Holes that stand for constants need no variants, and so work for a macro's uses in other files too.
    fn with_holes(&mut self, site: Site, open: &Template, fillings: &[Filling]) -> Outcome {
        let count = |byte| memchr::memchr_iter(byte, &open.text).count();
        let may_vary = !fillings.is_empty() && !site.statement.has_directives() && count(b'{') == count(b'}');
        let variants = may_vary.then(|| self.variants(site, fillings));
        let is_whole = variants.as_ref().is_some_and(|found| !found.findings.iter().any(Finding::is_failure));
        let texts = || fillings.iter().flatten();
        let is_number = |text: &Vec<u8>| text.iter().all(u8::is_ascii_digit) || text.starts_with(b"0x");
        // A word that PTX doesn't know may be a constant of C++.
        let has_ptx_words = (is_whole && !texts().all(is_number)) || texts().any(|text| text.contains(&b'%'));
        let mut plain = match variants {
            Some(variants) if has_ptx_words => return variants,
            _ => self.plain(site, open),
        };
        plain.findings.iter_mut().for_each(blame_macro);
        variants.filter(|_| plain.is_stand_in).unwrap_or(plain)
    }

    /// A statement with no instruction only hides its operands from the optimiser.
    fn empty(&self, site: Site) -> Option<Outcome> {
        let keyword = site.statement.keyword;
        let is_nvidias = |operand: &Operand| matches!(operand.constraint.as_str(), "f" | "h" | "l");
        let is_for_device = site.operands.iter().any(is_nvidias) || self.around.is_device_code(keyword);
        (is_for_device && site.operands.iter().any(Operand::is_in_register)).then(|| Outcome {
            keyword,
            edit: Some(Rewrite::constraints(site).finish(site, self.around, "", "")),
            headers: [REGISTERS].into(),
            ..Outcome::default()
        })
    }

    fn failed(&mut self, site: Site, finding: Finding) -> Outcome {
        let mut writer = Writer::new(site, &mut self.scopes);
        writer.findings.push(finding);
        conclude(writer, self.around, None, &Body::default())
    }

    fn plain(&mut self, site: Site, template: &Template) -> Outcome {
        let program = match parse(template) {
            Ok(program) => program,
            Err(finding) => return self.failed(site, finding),
        };
        let around = self.around;
        let mut writer = Writer::new(site, &mut self.scopes);
        if is_lone_exit(site, &program) && around.is_in_kernel(site.statement.keyword) {
            return conclude(writer, around, Some(Rewrite::word("return")), &Body::default());
        }
        let mut body = writer.body(&program);
        // An instruction in one branch of an `#if` doesn't stop the other branches.
        let rewrite = (!writer.has_failed() || site.statement.has_directives()).then(|| {
            let pieces = std::mem::take(&mut body.pieces);
            lone_call(&mut writer, around, &program)
                .unwrap_or_else(|| Rewrite::lambda(site, pieces, &writer.uses))
        });
        conclude(writer, around, rewrite, &body)
    }

    /// A translation for each text that the file's macros give the statement. The compiler picks one.
    fn variants(&mut self, site: Site, fillings: &[Filling]) -> Outcome {
        let mut writer = Writer::new(Site { starts_statement: false, ..site }, &mut self.scopes);
        let spelled = |at| {
            String::from_utf8_lossy(&crate::engine::lex::unspliced(site.tokens.spelling(at))).into_owned()
        };
        let spaced = |at| spelled(at) + if site.tokens.touches_next(at) { "" } else { " " };
        let text_of = |hole: Range<usize>| hole.map(spaced).collect::<String>().trim_end().to_owned();
        let holes: Vec<_> = site.statement.holes().map(text_of).collect();
        let holes = holes.join(" \"|\" ").replace(['\n', '\r'], " ");
        let (mut pieces, mut translated) = (Vec::new(), 0);
        for filling in fillings {
            let failures = writer.findings.len();
            let body = parse(&filled(site, filling)).map(|program| writer.body(&program));
            let body = body.map_err(|finding| writer.findings.push(finding));
            let Some(body) =
                body.ok().filter(|_| !writer.findings[failures..].iter().any(Finding::is_failure))
            else {
                continue;
            };
            let (same, text) = (site.own("hipify_ptx::same"), encode(&filling.join(&b'|')));
            pieces.push(Piece::new(0, format!("if constexpr ({same}(\"\" {holes}, {text})) {{")));
            pieces.extend(body.pieces);
            pieces.push(Piece::new(0, "} else"));
            translated += 1;
        }
        pieces.push(Piece::new(0, format!("{{ {}(\"\" {holes}); }}", site.own("hipify_ptx::untranslated"))));
        let rewrite = (translated > 0).then(|| Rewrite::lambda(site, pieces, &writer.uses));
        conclude(writer, self.around, rewrite, &Body::default())
    }
}

/// Text with holes in it is not at fault where it doesn't parse, or where an opcode ends at one.
fn blame_macro(finding: &mut Finding) {
    if finding.code == Code::MalformedPtx || finding.subject.ends_with('.') {
        *finding = Finding::unsupported(finding.place, "text that a macro supplies");
    }
}

fn filled(site: Site, filling: &Filling) -> Template {
    Template::new(site.tokens, site.statement, |hole| filling.get(hole).map(Vec::as_slice))
}

fn is_lone_exit(site: Site, program: &Program) -> bool {
    let is_exit = |item: &Item| matches!(item, Item::Instruction(only) if only.opcode == "exit" && only.guard.is_none());
    site.operands.is_empty()
        && !site.statement.has_directives()
        && matches!(&program[..], [(only, _)] if is_exit(only))
}

/// A statement of one instruction needs no lambda, unless its operands must be held.
fn lone_call(writer: &mut Writer, around: &dyn Surroundings, program: &Program) -> Option<Rewrite> {
    let site = writer.site;
    let items = match &program[..] {
        [(Item::Open, _), inside @ .., (Item::Close, _)] => inside,
        all => all,
    };
    let as_comment = |(item, _): &(Item, usize)| match item {
        Item::Comment(text) => Some(Piece::new(0, comment(text))),
        _ => None,
    };
    let comments: Vec<_> = items.iter().filter_map(as_comment).collect();
    let only = instructions(items)
        .next()
        .filter(|only| only.guard.is_none() && comments.len() + 1 == items.len())?;
    if writer.writes_input || site.statement.has_directives() || has_modifier(&only.opcode, "L2::cache_hint")
    {
        return None;
    }
    writer.spellings = inline_spellings(site, around, &writer.uses)?;
    let findings = writer.findings.len();
    let call = writer.call(only, 0).ok()?;
    writer.findings.truncate(findings);
    Some(Rewrite::call(site, call, comments))
}

/// With no rewrite, a call that fails to compile takes the statement's place.
fn conclude(writer: Writer, around: &dyn Surroundings, rewrite: Option<Rewrite>, body: &Body) -> Outcome {
    let Writer { site, mut headers, mut findings, .. } = writer;
    let is_stand_in = rewrite.is_none();
    if is_stand_in {
        findings.retain(Finding::is_failure);
        headers = [REGISTERS].into();
    }
    let rewrite = rewrite.unwrap_or_else(|| Rewrite::stand_in(site));
    let edit = Some(rewrite.finish(site, around, &body.before, &body.after));
    Outcome { keyword: site.statement.keyword, edit, is_stand_in, headers, findings }
}
