//! The value of an integer expression, through the file's constants and macros.

use super::resolve::Semantics;
use crate::engine::preprocess::{Macro, apply_operator};
use crate::engine::syntax::{Expr, ExprKind};

/// How many parts of expressions are looked at for one value. Past that, it is unknown.
const MAX_STEPS: usize = 256;

/// Gives the value of a part that the caller knows, such as `threadIdx.x` for one thread.
pub type Given<'g, 'a> = &'g dyn Fn(Expr<'a>) -> Option<i64>;

impl<'a> Semantics<'a> {
    pub fn constant(&self, expression: Expr<'a>) -> Option<i64> {
        self.evaluate(expression, &|_| None)
    }

    pub fn evaluate(&self, expression: Expr<'a>, given: Given<'_, 'a>) -> Option<i64> {
        self.syntax.quietly(|| self.value_of(expression, given, &mut { MAX_STEPS }))
    }

    /// The one value that a variable ever has, or the body of a macro.
    pub fn only_value(&self, name: usize) -> Option<Expr<'a>> {
        if let Some(variable) = self.variable(name) {
            let is_fixed = variable
                .declaration
                .specifiers()
                .any(|at| matches!(self.tokens.word(at), b"const" | b"constexpr"))
                || variable.declaration.type_name().is_none()
                || (self.is_private(variable) && self.values(variable).len() == 1);
            return variable.value().filter(|_| is_fixed && !variable.declaration.is_parameter());
        }
        let (source, tokens) = (self.source, self.tokens);
        let is_definition =
            |&at: &usize| tokens.word_before(at) == b"define" && source.conditions.reach(at).is_live;
        let mut definitions =
            source.occurrences(tokens.word(name), 0..name).take(MAX_STEPS).filter(is_definition);
        let found = source.macro_of(definitions.next().filter(|_| definitions.next().is_none())?);
        self.body_of(&found?)
    }

    /// The expression that a macro with no parameters stands for.
    pub fn body_of(&self, definition: &Macro) -> Option<Expr<'a>> {
        let body =
            Some(&definition.body).filter(|body| !body.is_empty() && definition.parameters.is_none())?;
        let first = self.syntax.quietly(|| self.syntax.expression_at(body.start))?;
        std::iter::successors(Some(first), |part| part.parent()).find(|part| part.tokens() == *body)
    }

    fn value_of(&self, expression: Expr<'a>, given: Given<'_, 'a>, steps: &mut usize) -> Option<i64> {
        *steps = steps.checked_sub(1)?;
        if let Some(value) = given(expression) {
            return Some(value);
        }
        let mut value_of = |part| self.value_of(part, given, steps);
        match expression.kind() {
            ExprKind::Literal(token) => match self.tokens.word(token) {
                b"true" => Some(1),
                b"false" => Some(0),
                _ => self.tokens.integer(token),
            },
            ExprKind::Name(name) => match self.only_value(name) {
                Some(value) => value_of(value),
                None => self.file.number(self.tokens.word(name)),
            },
            ExprKind::Parenthesized(inner) | ExprKind::Cast { operand: inner, .. } => value_of(inner),
            ExprKind::Unary { operator, operand } => match operator {
                b"!" | b"not" => Some(i64::from(value_of(operand)? == 0)),
                b"-" => value_of(operand)?.checked_neg(),
                b"+" => value_of(operand),
                b"~" => Some(!value_of(operand)?),
                _ => None,
            },
            ExprKind::Binary { left, operator, right } => {
                apply_operator(operator, value_of(left), value_of(right))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let chosen = if value_of(condition)? == 0 { otherwise } else { then };
                value_of(chosen)
            }
            _ => None,
        }
    }
}
