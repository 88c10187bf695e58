//! Writes a statement's blocks, declarations, labels and instructions as the body of a lambda.

use rustc_hash::FxHashSet;

use super::Finding;
use super::layout::Piece;
use super::opcode::{has_modifier, listed, root, type_name};
use super::parse::{Argument, Declaration, Instruction, Item};
use super::scope::Register;
use super::template::encode;
use super::writer::Writer;

const CARRY: &str = "ptx_carry_flag";

/// A statement's C++, but for its operands.
#[derive(Default)]
pub struct Body {
    /// What stands before the lambda, because later statements need it.
    pub before: String,
    pub pieces: Vec<Piece>,
    /// The braces that end what an earlier statement put before its lambda.
    pub after: String,
}

type Items<'a> = &'a [(Item, usize)];

/// Which items are braces that have their partner among them.
fn paired_braces(items: Items) -> Vec<Option<usize>> {
    let (mut partners, mut open) = (vec![None; items.len()], Vec::new());
    for (index, (item, _)) in items.iter().enumerate() {
        match item {
            Item::Open => open.push(index),
            Item::Close => {
                if let Some(opening) = open.pop() {
                    (partners[opening], partners[index]) = (Some(index), Some(opening));
                }
            }
            _ => {}
        }
    }
    partners
}

pub fn instructions(items: Items<'_>) -> impl Iterator<Item = &Instruction> {
    items.iter().filter_map(|(item, _)| if let Item::Instruction(found) = item { Some(found) } else { None })
}

/// The label that an instruction branches to.
fn destination(instruction: &Instruction) -> Option<&str> {
    match (instruction.opcode.as_str(), instruction.arguments.as_slice()) {
        ("bra" | "bra.uni", [Argument::Value(label)]) if label.len() == 1 => label[0].word(),
        _ => None,
    }
}

/// Whether a carry enters or leaves the statement, and `None` if it has none.
fn shares_carry(items: Items) -> Option<bool> {
    let reads = |instruction: &Instruction| listed("addc subc madc", root(&instruction.opcode));
    let writes = |instruction: &Instruction| has_modifier(&instruction.opcode, "cc");
    let chain: Vec<_> = instructions(items).filter(|found| reads(found) || writes(found)).collect();
    let (first, last) = (chain.first()?, chain.last()?);
    Some(reads(first) || first.guard.is_some() || writes(last))
}

impl Writer<'_> {
    /// Failures go to the findings. Blocks and registers are followed even then, for later statements' sake.
    pub fn body(&mut self, items: Items) -> Body {
        let partners = paired_braces(items);
        let labels = self.labels(items);
        let is_open_ended =
            (0..items.len()).any(|at| matches!(items[at].0, Item::Open) && partners[at].is_none());
        let hoists = self.site.starts_statement && (is_open_ended || self.site.is_followed);
        let (mut body, mut depth, mut locals) = (Body::default(), 0, Vec::new());
        let mut carry = self.declare_carry(items);
        for (index, (item, place)) in items.iter().enumerate() {
            body.pieces.extend(carry.take().map(|text| Piece::new(0, text)));
            let place = *place;
            // The lambda's own braces serve for a block that is the whole statement.
            let is_outermost =
                partners[index].is_some_and(|partner| partner.abs_diff(index) + 1 == items.len());
            let written = match item {
                Item::Open | Item::Close if partners[index].is_none() => {
                    self.lone_brace(item, place, &mut body)
                }
                Item::Open => {
                    depth += 1;
                    self.scopes.open(false, place);
                    Ok((!is_outermost).then(|| "{".to_owned()))
                }
                Item::Close => {
                    depth -= 1;
                    self.scopes.close();
                    Ok((!is_outermost).then(|| "}".to_owned()))
                }
                Item::Declaration(declaration) if depth == 0 && hoists => {
                    self.declaration(declaration, true, "", place).map(|text| {
                        body.before += &(text + " ");
                        None
                    })
                }
                Item::Declaration(declaration) => {
                    locals.extend(declaration.names.iter().filter(|_| depth == 0).map(|(name, _)| name));
                    // No `goto` may pass an initializer.
                    self.declaration(declaration, false, if labels.is_empty() { "{}" } else { "" }, place)
                        .map(Some)
                }
                Item::Label(name) => {
                    Ok(labels.contains(name.as_str()).then(|| format!("{}:;", self.scopes.variable(name))))
                }
                Item::Comment(text) => Ok(Some(comment(text))),
                Item::Instruction(instruction) => self.guarded(instruction, &labels, place).map(Some),
            };
            let text = written.unwrap_or_else(|finding| {
                let name = encode(finding.subject.as_bytes());
                self.findings.push(finding);
                Some(format!("{}({name});", self.site.own("hipify_ptx::untranslated")))
            });
            body.pieces.extend(text.map(|text| Piece::new(place, text)));
        }
        locals.into_iter().for_each(|name| self.scopes.forget(name));
        body
    }

    /// The labels that the statement has and branches to.
    fn labels<'a>(&mut self, items: Items<'a>) -> FxHashSet<&'a str> {
        let wanted: FxHashSet<_> = instructions(items).filter_map(destination).collect();
        let mut labels = FxHashSet::default();
        for (item, place) in items {
            if let Item::Label(name) = item
                && wanted.contains(name.as_str())
                && !labels.insert(name.as_str())
                && !self.site.statement.has_directives()
            {
                self.findings.push(Finding::unsupported(*place, &format!("two labels named `{name}`")));
            }
        }
        labels
    }

    fn declare_carry(&mut self, items: Items) -> Option<String> {
        let is_shared = shares_carry(items)?;
        self.carry = if is_shared { "hipify_ptx::thread_carry()" } else { CARRY }.to_owned();
        (!is_shared).then(|| self.site.own(&format!("hipify_ptx::reg<bool> {CARRY}{{}};")))
    }

    /// A block that spans statements shares the user's scope, so that it ends none of the user's variables.
    /// In a macro it needs braces, as the macro may be used twice in one scope.
    fn lone_brace(&mut self, brace: &Item, place: usize, body: &mut Body) -> Result<Option<String>, Finding> {
        let is_braced = self.site.is_in_macro();
        if matches!(brace, Item::Close) {
            let was_braced = self.scopes.close_across_statements();
            let was_braced = was_braced.ok_or_else(|| Finding::malformed(place, "a `}` closes no block"))?;
            body.after += if was_braced { "; }" } else { "" };
        } else if self.site.starts_statement && body.after.is_empty() {
            self.scopes.open(is_braced, place);
            body.before += if is_braced { "{ " } else { "" };
        } else {
            self.scopes.open(false, place);
            return Err(Finding::unsupported(place, "a block that starts inside another statement"));
        }
        Ok(None)
    }

    fn declaration(
        &mut self,
        declaration: &Declaration,
        is_hoisted: bool,
        initializer: &str,
        place: usize,
    ) -> Result<String, Finding> {
        let Declaration { type_name: written, lanes, names } = declaration;
        let kind =
            type_name(written).ok_or_else(|| Finding::unknown(place, &format!(".reg .{written}"), ""))?;
        let kind = self.site.own(&format!("hipify_ptx::reg<{kind}>"));
        let visible_until = self.site.scope_end;
        let declare = |(name, count): &(String, Option<usize>)| {
            let variable = if is_hoisted {
                self.scopes.hoisted_name(name, visible_until)
            } else {
                self.scopes.variable(name)
            };
            let length = count.or(*lanes).map(|length| format!("[{length}]")).unwrap_or_default();
            let declarator = format!("{variable}{length}{initializer}");
            self.scopes.declare(name, Register { variable, lanes: *lanes, count: *count, visible_until });
            declarator
        };
        // A comma outside the lambda could end the argument of a macro.
        let between = if is_hoisted { format!("; {kind} ") } else { ", ".to_owned() };
        Ok(format!("{kind} {};", names.iter().map(declare).collect::<Vec<_>>().join(&between)))
    }

    fn guarded(
        &mut self,
        instruction: &Instruction,
        labels: &FxHashSet<&str>,
        place: usize,
    ) -> Result<String, Finding> {
        let action = match destination(instruction) {
            Some(label) if labels.contains(label) => format!("goto {};", self.scopes.variable(label)),
            Some(_) => return Err(Finding::unknown(place, "bra", " out of its statement")),
            None => self.call(instruction, place).map(|call| call.head + &call.tail + ";")?,
        };
        match &instruction.guard {
            Some(guard) => Ok(format!("if ({}) {action}", self.value(guard, place)?)),
            None => Ok(action),
        }
    }
}

pub fn comment(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace("*/", "* /").replace("/*", "/ *");
    format!("/* {} */", text.trim())
}
