//! Writes one instruction as a call, by its row of the table.

use super::Finding;
use super::opcode::{Form, INSTRUCTIONS, Shape, has_modifier, vector_length};
use super::parse::{Argument, Instruction, Value};
use super::scan::Lexeme;
use super::table::CARRY;
use super::writer::Writer;

/// `target = function(` and `arguments)`, which a line end may part.
pub struct Call {
    pub head: String,
    pub tail: String,
}

#[derive(Default)]
struct Filled {
    target: Option<String>,
    arguments: Vec<String>,
    /// What follows the dot of each operand that may select a part.
    parts: Vec<String>,
}

impl Writer<'_> {
    pub fn call(&mut self, instruction: &Instruction, place: usize) -> Result<Call, Finding> {
        let opcode = instruction.opcode.as_str();
        // The last operand of such an instruction is a policy for a cache.
        let hints = usize::from(has_modifier(opcode, "L2::cache_hint"));
        let arguments = &instruction.arguments[..instruction.arguments.len().saturating_sub(hints)];
        let length = vector_length(opcode);
        let Some((form, function)) =
            INSTRUCTIONS.fitting(opcode).find(|(form, _)| self.fits(form, arguments, length))
        else {
            let is_known = INSTRUCTIONS.fitting(opcode).next().is_some();
            return Err(Finding::unknown(place, opcode, if is_known { " with these operands" } else { "" }));
        };

        let mut filled = Filled::default();
        for (&shape, argument) in form.shapes.iter().zip(arguments) {
            self.fill(&mut filled, shape, argument, place)?;
        }
        self.uses_topic(form.topic, opcode, place);
        let Filled { target, mut arguments, parts } = filled;
        if parts.iter().any(|part| !part.is_empty()) {
            arguments.resize(3, "0".to_owned());
            arguments.push(format!("{{\"{}\"}}", parts.join("\", \"")));
        }
        if form.topic.header == CARRY {
            arguments.push(self.carry.clone());
        }
        arguments.extend(self.site.tiles.map(str::to_owned));
        let assignment = target.map(|target| target + " = ").unwrap_or_default();
        let original = if function == "no_effect" { format!("/* {opcode} */ ") } else { String::new() };
        let function = self.site.own(&format!("hipify_ptx::{function}"));
        Ok(Call { head: format!("{original}{assignment}{function}("), tail: arguments.join(", ") + ")" })
    }

    fn fits(&self, form: &Form, arguments: &[Argument], length: usize) -> bool {
        let count = |argument: &Argument| match argument {
            Argument::Value(value) => self.lanes(value).map_or(1, |lanes| lanes.len()),
            Argument::Vector(values) => values.len(),
            Argument::Address(_) | Argument::Pair(..) => 0,
        };
        let fits = |(shape, argument): (&Shape, &Argument)| match *shape {
            Shape::Address => matches!(argument, Argument::Address(_)),
            Shape::Pair => matches!(argument, Argument::Pair(..)),
            Shape::Value | Shape::Optional | Shape::TargetPart | Shape::Part => count(argument) == 1,
            Shape::Targets(wanted) | Shape::Values(wanted) => count(argument) == wanted.unwrap_or(length),
        };
        let missing = form.shapes.get(arguments.len()..);
        missing.is_some_and(|missing| missing.iter().all(|&shape| shape == Shape::Optional))
            && form.shapes.iter().zip(arguments).all(fits)
    }

    fn fill(
        &mut self,
        filled: &mut Filled,
        shape: Shape,
        argument: &Argument,
        place: usize,
    ) -> Result<(), Finding> {
        let mut values = match argument {
            Argument::Value(value) | Argument::Address(value) => vec![value.clone()],
            Argument::Vector(values) => values.clone(),
            Argument::Pair(first, second) => vec![first.clone(), second.clone()],
        };
        if matches!(shape, Shape::TargetPart | Shape::Part) {
            filled.parts.push(take_part(&mut values[0]));
        }
        let lanes = self.lanes(&values[0]).filter(|_| matches!(argument, Argument::Value(_)));
        match shape {
            Shape::Address => filled.arguments.push(self.address(&values[0], place)?),
            Shape::Value | Shape::Optional | Shape::Part => {
                filled.arguments.push(self.value(&values[0], place)?)
            }
            Shape::Values(_) => {
                let each = || values.iter().map(|value| self.value(value, place)).collect();
                filled.arguments.push(format!("{{{}}}", lanes.map_or_else(each, Ok)?.join(", ")));
            }
            Shape::Targets(_) | Shape::TargetPart if values.len() == 1 && lanes.is_none() => {
                filled.target = self.target(&values[0], place)?;
            }
            Shape::Targets(_) | Shape::TargetPart | Shape::Pair => {
                let (tie, sink) = (self.site.own("hipify_ptx::tie"), self.site.own("hipify_ptx::sink()"));
                let target = |value: &Value| Ok(self.target(value, place)?.unwrap_or_else(|| sink.clone()));
                let each = || values.iter().map(target).collect::<Result<_, Finding>>();
                filled.target = Some(format!("{tie}({})", lanes.map_or_else(each, Ok)?.join(", ")));
            }
        }
        Ok(())
    }
}

/// Takes the `.b0` or `.h10` off a register.
fn take_part(value: &mut Value) -> String {
    let is_part = |part: &str| match part.as_bytes() {
        [b'b' | b'h', digits @ ..] => {
            (1..=4).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    };
    match value.last_mut().map(|token| &mut token.lexeme) {
        Some(Lexeme::Operand { part, .. }) if is_part(part) => std::mem::take(part),
        Some(Lexeme::Word(word)) => match word.clone().rsplit_once('.') {
            Some((register, part)) if is_part(part) => {
                word.truncate(register.len());
                part.to_owned()
            }
            _ => String::new(),
        },
        _ => String::new(),
    }
}
