//! Flags with one dash or two, as both of AMD's tools take them.

use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::slice::Iter;

use clap_lex::OsStrExt;

use super::Request;
use crate::error::{Error, Result};

pub struct Flag {
    pub name: &'static str,
    pub help: &'static str,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Switch(fn(&mut Request)),
    /// With the value's name for the help.
    Value(&'static str, fn(&mut Request, &OsStr)),
    /// With why it can't be done.
    Refused(&'static str),
}

pub const fn switch(name: &'static str, help: &'static str, set: fn(&mut Request)) -> Flag {
    Flag { name, help, effect: Effect::Switch(set) }
}

pub const fn value(
    name: &'static str,
    value_name: &'static str,
    help: &'static str,
    set: fn(&mut Request, &OsStr),
) -> Flag {
    Flag { name, help, effect: Effect::Value(value_name, set) }
}

/// How a tool spells its flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// Any unique prefix, in either case. Files follow `--`.
    Perl,
    /// Whole names, `-Idir`, and `=true` or `=false` after a switch. The compiler's flags follow `--`.
    Llvm,
}

pub struct Flags {
    pub tool: &'static str,
    pub grammar: Grammar,
    pub list: &'static [&'static [Flag]],
}

impl Flags {
    pub fn parse(&self, arguments: &[OsString], request: &mut Request) -> Result<()> {
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            match argument.strip_prefix("--").or_else(|| argument.strip_prefix("-")) {
                _ if argument == "--" => break,
                Some(flag) if !flag.is_empty() => self.apply(flag, &mut rest, request)?,
                _ => request.paths.push(argument.into()),
            }
        }
        match self.grammar {
            Grammar::Perl => request.paths.extend(rest.map(Into::into)),
            Grammar::Llvm => request.compiler_flags.extend(rest.cloned()),
        }
        Ok(())
    }

    /// One line a flag, less those with no help.
    pub fn help(&self) -> String {
        let mut text = String::new();
        for Flag { name, help, effect } in self.all().filter(|flag| !flag.help.is_empty()) {
            let usage = match effect {
                Effect::Value(value_name, _) => format!("{name}={value_name}"),
                _ => (*name).to_owned(),
            };
            let _ = writeln!(text, "  -{usage:30}{help}");
        }
        text
    }

    fn all(&self) -> impl Iterator<Item = &'static Flag> + use<> {
        self.list.iter().copied().flatten()
    }

    fn apply(&self, spelled: &OsStr, rest: &mut Iter<'_, OsString>, request: &mut Request) -> Result<()> {
        let is_llvm = self.grammar == Grammar::Llvm;
        let joined = ["I", "D", "U"].into_iter().filter(|_| is_llvm).find_map(|letter| {
            let value = spelled.strip_prefix(letter).filter(|value| !value.is_empty())?;
            Some((OsStr::new(letter), value.strip_prefix("=").unwrap_or(value)))
        });
        let (name, value) = joined.or_else(|| spelled.split_once("=")).unzip();
        let flag = self.find(&name.unwrap_or(spelled).to_string_lossy())?;
        let wrong = |what: &str| Error::new(format!("-{} {what}", flag.name));
        match (flag.effect, value.map(OsStr::to_string_lossy).as_deref()) {
            (Effect::Switch(set), None) => set(request),
            (Effect::Switch(set), Some("true" | "True" | "TRUE" | "1")) if is_llvm => set(request),
            (Effect::Switch(_), Some("false" | "False" | "FALSE" | "0")) if is_llvm => {}
            (Effect::Switch(_), Some(_)) => return Err(wrong("takes no value")),
            (Effect::Value(_, set), _) => {
                let value = value.or_else(|| rest.next().map(OsString::as_os_str));
                set(request, value.ok_or_else(|| wrong("needs a value"))?);
            }
            (Effect::Refused(why), _) => return Err(wrong(why)),
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<&'static Flag> {
        let is_perl = self.grammar == Grammar::Perl;
        let wanted = if is_perl { name.to_ascii_lowercase() } else { name.to_owned() };
        if let Some(flag) = self.all().find(|flag| flag.name == wanted) {
            return Ok(flag);
        }
        let matches: Vec<_> = self.all().filter(|flag| is_perl && flag.name.starts_with(&wanted)).collect();
        match matches[..] {
            [flag] => Ok(flag),
            [] => Err(Error::new(format!("there is no flag -{name}"))
                .help(format_args!("`{} -help` lists the flags", self.tool))),
            _ => {
                let names: Vec<_> = matches.iter().map(|flag| flag.name).collect();
                Err(Error::new(format!("-{name} could be -{}", names.join(" or -"))))
            }
        }
    }
}

/// The items of a list with commas.
pub fn items(list: &OsStr) -> impl Iterator<Item = &OsStr> {
    list.split(",").filter(|item| !item.is_empty())
}
