//! Spells a statement's tokens as plain C++ that the grammar can read.
//!
//! The grammar has no symbol table, so every name is `x`. CUDA's qualifiers, attributes and macros that stand
//! where no name can are left out, and a launch reads as two calls:
//!
//! ```text
//! EXPORT __global__ void scale(float* __restrict__ v) { … }     int x ( int * x ) { }
//! scale<<<blocks, 256>>>(v);                                    x ( x , 0 ) ( x ) ;
//! ```

use std::ops::Range;

use super::words::{ends_signature, is_builtin_type, is_name, is_specifier, keyword, takes_arguments};
use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, Tokens};
use crate::engine::mapping::is_vendor_name;

/// What the tokens are parsed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// What lies outside all classes and functions, or in a macro.
    Statements,
    /// What lies in a function.
    Block,
    Members,
    Enumerators,
    Arguments,
}

/// A token, or several that read as one, and where its text starts.
pub struct Spelled {
    pub offset: usize,
    pub tokens: Range<usize>,
}

pub struct Shape {
    pub text: String,
    /// The part of the text that stands for the tokens.
    pub bytes: Range<usize>,
    pub spelled: Vec<Spelled>,
}

impl Shape {
    /// Without `has_arguments`, each call's parentheses and each `template <>` are empty. A macro's arguments needn't be expressions.
    pub fn new(syntax: &Syntax<'_>, cut: &[usize], setting: Setting, has_arguments: bool) -> Self {
        let tokens = syntax.tokens;
        let (opening, closing) = match setting {
            Setting::Statements | Setting::Block => ("{ ", "; }"),
            Setting::Members => ("struct x { ", "; };"),
            Setting::Enumerators => ("enum x { ", "};"),
            Setting::Arguments => ("int x = { ", "};"),
        };
        let brace =
            cut.first().and_then(|&first| tokens.enclosing(first)).filter(|_| setting == Setting::Members);
        let class = brace.and_then(|open| syntax.scope(open).name).map_or(&b""[..], |name| tokens.word(name));
        let items = Items { tokens, list: without_decorations(syntax, cut), setting, class };
        let mut shape = Self {
            text: String::with_capacity(4 * cut.len() + 16) + opening,
            bytes: 0..0,
            spelled: Vec::with_capacity(cut.len()),
        };
        let (mut at, mut kept, mut is_in_launch) = (0, usize::MAX, false);
        while at < items.list.len() {
            if let Some(next) = items.after_stray_macro(kept, at) {
                at = next;
                continue;
            }
            let (mut range, mut next) = (items.list[at].clone(), at + 1);
            let text = if items.is_chevrons(at, if is_in_launch { b'>' } else { b'<' }) {
                (is_in_launch, range.end, next) = (!is_in_launch, items.list[at + 2].end, at + 3);
                if is_in_launch { "(" } else { ")" }
            } else if items.kind(at) == Kind::Open(b'{')
                && matches!(syntax.scope(range.start).kind, ScopeKind::Function | ScopeKind::Block)
            {
                // An empty pair could be an initializer.
                "{;"
            } else {
                items.spelling(at)
            };
            if !has_arguments && items.kind(at) == Kind::Open(b'(') && items.may_be_callee(kept) {
                next = (items.after_group(at) - 1).max(next);
            }
            if !has_arguments && items.kind(at) == Kind::Punct(b'<') && items.word(kept) == b"template" {
                next = items.closing_angle(at).unwrap_or(next);
            }
            shape.spelled.push(Spelled { offset: shape.text.len(), tokens: range.clone() });
            shape.text.push_str(text);
            let is_one_operator =
                matches!([items.kind(at), items.kind(next)], [Kind::Punct(_), Kind::Punct(_)])
                    && tokens.touches_next(range.start);
            // The grammar's `operator()` and `operator[]` have no space inside.
            let is_empty_pair = matches!(items.kind(at), Kind::Open(b'(' | b'['))
                && matches!(items.kind(next), Kind::Close(_));
            if !is_one_operator && !is_empty_pair {
                shape.text.push(' ');
            }
            if items.kind(at) == Kind::Open(b'{') && next == items.list.len() {
                shape.text.push('}');
            }
            (kept, at) = (next - 1, next);
        }
        shape.bytes = opening.len()..shape.text.len();
        // A macro's body, or a macro that is a whole statement, has no semicolon of its own.
        let has_semicolon = shape.text.ends_with("; ") || shape.text.ends_with(": ");
        shape.text.push_str(if has_semicolon { closing.trim_start_matches(';') } else { closing });
        shape
    }

    pub fn within(&self, bytes: &Range<usize>) -> &[Spelled] {
        let before = |offset: usize| self.spelled.partition_point(|spelled| spelled.offset < offset);
        &self.spelled[before(bytes.start)..before(bytes.end)]
    }

    /// The tokens that some bytes of the text stand for.
    pub fn tokens_of(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let spelled = self.within(bytes);
        Some(spelled.first()?.tokens.start..spelled.last()?.tokens.end)
    }
}

/// Leaves out what the grammar doesn't know, and joins pasted words and neighbouring strings.
fn without_decorations(syntax: &Syntax<'_>, cut: &[usize]) -> Vec<Range<usize>> {
    let tokens = syntax.tokens;
    let (mut list, mut resumes) = (Vec::<Range<usize>>::with_capacity(cut.len()), 0);
    for &at in cut {
        let last = list.last_mut();
        match (tokens.kind(at), last) {
            _ if at < resumes => {}
            (Kind::Word, _) if takes_arguments(tokens.word(at)) && tokens.is_called(at) => {
                resumes = tokens.skip(at + 1)
            }
            // The grammar has no `template class A<int>;`.
            (Kind::Word, None) if tokens.word(at) == b"extern" && tokens.word(at + 1) == b"template" => {}
            (Kind::Word, None) if tokens.word(at) == b"template" && tokens.kind(at + 1) == Kind::Word => {}
            (Kind::Word, _) if syntax.is_decoration(at) => {}
            (Kind::Open(b'['), _) if tokens.kind(at + 1) == Kind::Open(b'[') => resumes = tokens.skip(at),
            (Kind::Paste, Some(last)) if tokens.kind_before(at) != Kind::Punct(b',') => {
                (last.end, resumes) = (at + 2, at + 2)
            }
            (Kind::Paste | Kind::Punct(b'#'), _) => {}
            (Kind::String, Some(last)) if tokens.kind(last.start) == Kind::String => last.end = at + 1,
            // `"%" PRIu64 "\n"`, but not `extern "C" T f()`.
            (Kind::Word, Some(last))
                if tokens.kind(last.start) == Kind::String
                    && is_name(tokens.word(at))
                    && !matches!(tokens.word_before(last.start), b"extern" | b"operator") =>
            {
                resumes = if tokens.is_called(at) { tokens.skip(at + 1) } else { at + 1 };
                last.end = resumes;
            }
            _ => list.push(at..at + 1),
        }
    }
    list
}

/// The tokens that the grammar may see. Any index is safe.
struct Items<'a> {
    tokens: Tokens<'a>,
    list: Vec<Range<usize>>,
    setting: Setting,
    /// The name of the class whose members these are.
    class: &'a [u8],
}

impl<'a> Items<'a> {
    fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::Edge, |item| self.tokens.kind(item.start))
    }

    fn word(&self, at: usize) -> &'a [u8] {
        self.list.get(at).map_or(b"", |item| self.tokens.word(item.start))
    }

    fn spelling(&self, at: usize) -> &'a str {
        let word = self.word(at);
        match self.kind(at) {
            Kind::Word if self.list[at].len() > 1 => "x",
            Kind::Word if matches!(word, b"final" | b"override") && self.ends_head(at + 1) => "final",
            Kind::Word => keyword(word)
                .or_else(|| self.in_parentheses(at))
                .or(self.is_initial_value(at).then_some("0"))
                .unwrap_or("x"),
            Kind::Number | Kind::Character => "0",
            Kind::String => "\"\"",
            _ => std::str::from_utf8(self.tokens.spelling(self.list[at].start)).unwrap_or("?"),
        }
    }

    fn ends_head(&self, at: usize) -> bool {
        let follows_name =
            matches!(self.kind(at.wrapping_sub(2)), Kind::Word | Kind::Close(b')') | Kind::Punct(b'>'));
        let is_variable = is_builtin_type(self.word(at.wrapping_sub(2)));
        follows_name && !is_variable && !matches!(self.kind(at), Kind::Open(b'(' | b'[') | Kind::Close(_))
    }

    /// Settles `(name) * b` and `(name)(b)`, which only a symbol table could: `int` makes a cast, and `0` none.
    fn in_parentheses(&self, at: usize) -> Option<&'static str> {
        let before = at.wrapping_sub(2);
        let starts_operand = match self.kind(before) {
            Kind::Word => matches!(self.word(before), b"return" | b"case" | b"else"),
            kind => !matches!(kind, Kind::Close(_) | Kind::Punct(b'>')),
        };
        if !starts_operand
            || self.kind(at.wrapping_sub(1)) != Kind::Open(b'(')
            || self.kind(at + 1) != Kind::Close(b')')
        {
            return None;
        }
        let name = self.word(at);
        match self.kind(at + 2) {
            Kind::Punct(b'*' | b'&' | b'+' | b'-') => {
                let is_type = name.ends_with(b"_t")
                    || matches!(name, b"uint" | b"ushort" | b"uchar" | b"half")
                    || (is_vendor_name(name) && (name.starts_with(b"CU") || name.starts_with(b"cuda")));
                Some(if is_type { "int" } else { "0" })
            }
            Kind::Open(b'(') => {
                let inside = self.tokens.inside(self.list[at + 2].start)?;
                let is_list = inside.is_empty()
                    || self.tokens.outermost(inside).any(|at| self.tokens.is_punct(at, b','));
                Some(if is_list { "0" } else { "int" })
            }
            _ => None,
        }
    }

    /// Whether a name is an argument in `T variable(name);`, which in a function declares no function.
    fn is_initial_value(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let is_whole = matches!(self.kind(at.wrapping_sub(1)), Kind::Open(b'(') | Kind::Punct(b','))
            && matches!(self.kind(at + 1), Kind::Close(b')') | Kind::Punct(b','));
        let follows_type = |open: usize| {
            is_name(tokens.word_before(open))
                && matches!(tokens.kind(open.wrapping_sub(2)), Kind::Word | Kind::Punct(b'>' | b'*' | b'&'))
        };
        self.setting == Setting::Block
            && is_whole
            && tokens.enclosing(self.list[at].start).is_some_and(follows_type)
    }

    fn is_chevrons(&self, at: usize, chevron: u8) -> bool {
        (at..at + 3).all(|at| self.kind(at) == Kind::Punct(chevron))
            && self.kind(at + 3) != Kind::Punct(chevron)
            && self.word(at.wrapping_sub(1)) != b"operator"
    }

    fn may_be_callee(&self, at: usize) -> bool {
        is_name(self.word(at)) || matches!(self.kind(at), Kind::Punct(b'>') | Kind::Close(b')'))
    }

    /// The index of the `>` that closes a `<`.
    fn closing_angle(&self, open: usize) -> Option<usize> {
        let next = |&at: &usize| {
            Some(if matches!(self.kind(at), Kind::Open(_)) { self.after_group(at) } else { at + 1 })
        };
        let mut angles = 0;
        std::iter::successors(Some(open), next).take_while(|&at| at < self.list.len()).find(|&at| {
            angles +=
                i32::from(self.kind(at) == Kind::Punct(b'<')) - i32::from(self.kind(at) == Kind::Punct(b'>'));
            angles == 0
        })
    }

    /// The index after the group that a bracket opens.
    fn after_group(&self, open: usize) -> usize {
        let end = self.tokens.skip(self.list[open].start);
        self.list.partition_point(|item| item.start < end)
    }

    /// Where reading goes on if a name can only be a macro, as in `EXPORT T f()`, `float* RESTRICT p`, `UNROLL for`
    /// and `void f() NOTHROW`. `kept` is the last item that wasn't left out.
    fn after_stray_macro(&self, kept: usize, at: usize) -> Option<usize> {
        if !is_name(self.word(at)) || matches!(self.spelling(at), "final") {
            return None;
        }
        let is_called = self.kind(at + 1) == Kind::Open(b'(');
        let next = if is_called { self.after_group(at + 1) } else { at + 1 };
        let is_stray = match self.kind(kept) {
            Kind::Scope | Kind::Arrow | Kind::Punct(b'.' | b'~') => false,
            Kind::String if self.word(kept.wrapping_sub(1)) == b"operator" => false,
            Kind::Close(b')') if self.follows_parameters(kept) && self.ends_declarator(next) => true,
            // No function is defined in a function, so this is a macro for some statement.
            Kind::Edge
                if is_called && self.setting == Setting::Block && self.kind(next) == Kind::Open(b'{') =>
            {
                true
            }
            _ if is_called => {
                let declares = self.has_type(kept) && self.ends_declarator(next + 1);
                self.kind(next) == Kind::Word
                    && !ends_signature(self.word(next))
                    && !declares
                    && !self.is_infix(next)
            }
            _ if self.has_type(kept) => {
                let follows_name = is_name(self.word(kept)) && self.is_declared(kept);
                follows_name || (is_name(self.word(next)) && !self.is_declared(at))
            }
            _ => self.precedes_type(at) || self.precedes_constructor(at),
        };
        is_stray.then_some(next)
    }

    /// Whether the items up to this one end in a type, so that a declarator comes next.
    fn has_type(&self, kept: usize) -> bool {
        let last =
            (0..kept.wrapping_add(1)).rev().find(|&at| !is_specifier(self.word(at))).unwrap_or(usize::MAX);
        matches!(self.kind(last), Kind::Punct(b'*' | b'&'))
            || is_builtin_type(self.word(last))
            || is_name(self.word(last))
    }

    /// Whether a name that follows a type is the declared one though a macro comes after it, as in `int a UNUSED;`.
    fn is_declared(&self, at: usize) -> bool {
        let has_small_letters = |at: usize| self.word(at).iter().any(u8::is_ascii_lowercase);
        self.has_type(at.wrapping_sub(1))
            && is_name(self.word(at + 1))
            && has_small_letters(at)
            && !has_small_letters(at + 1)
            && self.ends_declarator(at + 2)
    }

    /// Whether a type, or a statement's keyword, comes after a name that would otherwise be the type.
    fn precedes_type(&self, at: usize) -> bool {
        let next = (at + 1..).find(|&next| !is_specifier(self.word(next))).unwrap_or(at);
        if !is_name(self.word(next)) {
            let word = self.word(next);
            // Only a conversion has its type after `operator`.
            let is_conversion = !matches!(self.word(next + 1), b"" | b"new" | b"delete" | b"co_await");
            return !word.is_empty()
                && (word != b"operator" || is_conversion)
                && !ends_signature(word)
                && !self.is_infix(next);
        }
        let (mut after, mut angles) = (next + 1, 0_usize);
        while angles > 0 || matches!(self.kind(after), Kind::Scope | Kind::Punct(b'<')) {
            match self.kind(after) {
                Kind::Edge => return false,
                Kind::Punct(b'<') => angles += 1,
                Kind::Punct(b'>') => angles -= 1,
                Kind::Scope if angles == 0 => after += 1,
                Kind::Open(_) => after = self.after_group(after).max(after + 1) - 1,
                _ => {}
            }
            after += 1;
        }
        let has_small_letters = |at: usize| self.word(at).iter().any(u8::is_ascii_lowercase);
        // `Type MACRO name` and `Type name MACRO;`
        let is_type_itself = has_small_letters(at)
            && after == next + 1
            && is_name(self.word(after))
            && ((self.word(next).len() > 1 && !has_small_letters(next)) || self.is_declared(next));
        let has_declarator = matches!(self.kind(after), Kind::Punct(b'*' | b'&'))
            || (self.kind(after) == Kind::Word && self.spelling(after) != "final");
        has_declarator && !is_type_itself
    }

    /// Whether a constructor's or a destructor's name, which has no type before it, follows a name.
    fn precedes_constructor(&self, at: usize) -> bool {
        let is_prefix = |&next: &usize| is_specifier(self.word(next)) || self.word(next) == b"explicit";
        let first = (at + 1..).find(|next| !is_prefix(next)).unwrap_or(at);
        let Some(open) = (first..self.list.len()).find(|&next| matches!(self.kind(next), Kind::Open(_)))
        else {
            return false;
        };
        let is_qualified =
            self.kind(open.wrapping_sub(2)) == Kind::Scope && self.word(first) == self.word(open - 1);
        let is_destructor =
            self.kind(open.wrapping_sub(2)) == Kind::Punct(b'~') && self.setting != Setting::Block;
        let is_own = is_name(self.word(first))
            && (is_qualified || (open == first + 1 && self.word(first) == self.class));
        let starts_name = is_name(self.word(first)) || self.kind(first) == Kind::Punct(b'~');
        self.kind(open) == Kind::Open(b'(')
            && (is_own || (is_destructor && starts_name && !self.has_operator(first..open)))
    }

    fn has_operator(&self, items: Range<usize>) -> bool {
        { items }.any(|at| self.word(at) == b"operator" || self.kind(at) == Kind::Punct(b'='))
    }

    fn is_infix(&self, at: usize) -> bool {
        matches!(self.word(at), b"and" | b"or" | b"xor" | b"bitand" | b"bitor" | b"not_eq" | b"else")
    }

    fn ends_declarator(&self, at: usize) -> bool {
        matches!(
            self.kind(at),
            Kind::Open(b'{') | Kind::Close(b')') | Kind::Punct(b';' | b':' | b',' | b'=') | Kind::Edge
        )
    }

    /// Whether a `)` closes the list after a name, and not a cast or a statement's condition.
    fn follows_parameters(&self, close: usize) -> bool {
        let open = self.tokens.partner(self.list[close].start);
        open.is_some_and(|open| is_name(self.tokens.word_before(open)))
    }
}
