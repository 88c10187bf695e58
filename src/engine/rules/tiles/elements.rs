//! Which element of a local array an operand is, as far as its subscripts tell.

use std::ops::Range;

use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, ExprKind};

/// A longer operand is not read.
const MAX_TOKENS: usize = 128;

/// `array[row][row][terms + constant]`
#[derive(Clone)]
pub struct Element<'a> {
    pub array: Declarator<'a>,
    pub name: usize,
    rows: Vec<Expr<'a>>,
    terms: Vec<Expr<'a>>,
    constant: i64,
}

impl<'a> Element<'a> {
    /// The element that an expression is. With `index`, the one that `(expression)[index]` would be.
    pub fn read(cx: &Context<'a>, tokens: Range<usize>, index: Option<i64>) -> Option<Self> {
        let first = cx.syntax.expression_at(tokens.start).filter(|_| tokens.len() <= MAX_TOKENS)?;
        let whole =
            std::iter::successors(Some(first), |part| part.parent()).find(|part| part.tokens() == tokens)?;
        // The subscripts are written again for the tiles.
        let has_effect = |part: Expr<'a>| {
            part.written().is_some() || matches!(part.kind(), ExprKind::Call { .. } | ExprKind::Other)
        };
        if whole.parts().any(has_effect) || tokens.clone().any(|at| cx.tokens.in_directive(at)) {
            return None;
        }
        let mut element = if index.is_some() { Self::pointed_at(cx, whole) } else { Self::named(cx, whole) }?;
        element.constant = element.constant.checked_add(index.unwrap_or(0))?;
        let rank = element.rows.len() + 1;
        (element.array.is_object() && element.array.indirections() == rank && element.constant >= 0)
            .then_some(element)
    }

    fn named(cx: &Context<'a>, expression: Expr<'a>) -> Option<Self> {
        let subscript = expression.without_parentheses();
        let (ExprKind::Subscript { object }, &[index]) = (subscript.kind(), &subscript.arguments()[..])
        else {
            return None;
        };
        Self::pointed_at(cx, object)?.moved_by(cx, index)
    }

    fn pointed_at(cx: &Context<'a>, pointer: Expr<'a>) -> Option<Self> {
        let (mut row, mut rows) = (pointer.without_parentheses(), Vec::new());
        match row.kind() {
            ExprKind::Unary { operator: b"&", operand } => return Self::named(cx, operand),
            ExprKind::Binary { left, operator: b"+", right } => {
                return Self::pointed_at(cx, left)?.moved_by(cx, right);
            }
            _ => {}
        }
        while let (ExprKind::Subscript { object }, &[index]) = (row.kind(), &row.arguments()[..]) {
            rows.insert(0, index);
            row = object.without_parentheses();
        }
        let ExprKind::Name(name) = row.kind() else { return None };
        let array = cx.semantics.variable(name).filter(|_| row.tokens().len() == 1)?;
        Some(Self { array, name, rows, terms: Vec::new(), constant: 0 })
    }

    fn moved_by(mut self, cx: &Context<'a>, distance: Expr<'a>) -> Option<Self> {
        match distance.without_parentheses().kind() {
            ExprKind::Binary { left, operator: b"+", right } => {
                return self.moved_by(cx, left)?.moved_by(cx, right);
            }
            ExprKind::Literal(token) => {
                self.constant = self.constant.checked_add(cx.tokens.integer(token)?)?
            }
            _ => self.terms.push(distance.without_parentheses()),
        }
        Some(self)
    }

    /// Where some elements lie in one run of `size` that starts at a multiple of `size`, the place of each in that run.
    pub fn places(cx: &Context<'a>, elements: &[Option<Self>], size: i64) -> Option<Vec<i64>> {
        let first = elements.first()?.as_ref()?;
        let spelled = |list: &[Expr<'a>]| -> Vec<Vec<&[u8]>> {
            list.iter().map(|part| part.tokens().map(|at| cx.tokens.spelling(at)).collect()).collect()
        };
        let place = |element: &Option<Self>| {
            let Self { array, rows, terms, constant, .. } = element.as_ref()?;
            let is_in_run = *array == first.array
                && spelled(rows) == spelled(&first.rows)
                && spelled(terms) == spelled(&first.terms)
                && constant / size == first.constant / size;
            is_in_run.then_some(constant % size)
        };
        let is_aligned = first.terms.iter().all(|&term| factors_of_two(cx, term) >= size.trailing_zeros());
        elements.iter().map(place).collect::<Option<_>>().filter(|_| is_aligned)
    }

    /// The subscripts of the tile whose first register this is. Tiles of two start at 0 and 2, or at 0 and 1, of each four.
    pub fn tile(&self, cx: &Context<'a>, registers: i64) -> String {
        let text =
            |part: &Expr<'a>| String::from_utf8_lossy(&cx.translated_on_one_line(part.tokens())).into_owned();
        let whole = self.constant / registers + i64::from(registers == 2) * (self.constant % 2);
        let terms = self.terms.iter().map(|term| format!("({}) / {registers}", text(term)));
        let last: Vec<_> =
            terms.chain((whole > 0 || self.terms.is_empty()).then(|| whole.to_string())).collect();
        self.rows.iter().map(text).chain([last.join(" + ")]).map(|index| format!("[{index}]")).collect()
    }
}

/// How often an expression's value is sure to divide by two.
fn factors_of_two<'a>(cx: &Context<'a>, expression: Expr<'a>) -> u32 {
    let of = |part| factors_of_two(cx, part);
    match expression.without_parentheses().kind() {
        ExprKind::Literal(token) => cx.tokens.integer(token).map_or(0, i64::trailing_zeros),
        ExprKind::Binary { left, operator: b"*", right }
            if !may_be_macro(cx, left) && !may_be_macro(cx, right) =>
        {
            of(left) + of(right)
        }
        ExprKind::Binary { left, operator: b"+" | b"-", right } => of(left).min(of(right)),
        ExprKind::Binary { left, operator: b"<<", right } => match right.kind() {
            ExprKind::Literal(token) => {
                of(left) + cx.tokens.integer(token).map_or(0, |count| count.clamp(0, 8) as u32)
            }
            _ => 0,
        },
        ExprKind::Name(name) => {
            let is_constant = |found: &Declarator<'a>| found.declaration.specifier(b"constexpr").is_some();
            let value = match cx.semantics.variable(name) {
                Some(found) => {
                    Some(found).filter(is_constant).and_then(|_| cx.semantics.constant(expression))
                }
                None => cx.file.number(cx.tokens.word(name)),
            };
            value.map_or(0, i64::trailing_zeros)
        }
        _ => 0,
    }
}

/// Whether a factor may be a macro for a sum without parentheses, as in `#define LAST n + 1`.
fn may_be_macro<'a>(cx: &Context<'a>, factor: Expr<'a>) -> bool {
    matches!(factor.kind(), ExprKind::Name(name) if !cx.file.macro_words(cx.tokens.word(name)).is_empty())
}
