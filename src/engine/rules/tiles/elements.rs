//! Which element of a local array an operand is, as far as its subscripts tell.

use std::ops::Range;

use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, ExprKind, StmtKind, TypeName};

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
            ExprKind::Cast { to, operand } if to.indirections() == 1 => {
                let word = |written: TypeName<'a>| written.name().map(|name| cx.tokens.word(name));
                let is_idle = |found: &Self| {
                    found.array.type_name().and_then(word).is_some_and(|own| Some(own) == word(to))
                };
                return Self::pointed_at(cx, operand).filter(is_idle);
            }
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
        let distance = distance.without_parentheses();
        if let ExprKind::Binary { left, operator: b"+", right } = distance.kind() {
            return self.moved_by(cx, left)?.moved_by(cx, right);
        }
        match literal(cx, distance) {
            Some(number) => self.constant = self.constant.checked_add(number)?,
            None => self.terms.push(distance),
        }
        Some(self)
    }

    /// Where some elements lie in one run of `size` that starts at a multiple of `size`, the place of each in that run.
    pub fn places(cx: &Context<'a>, elements: &[Option<Self>], size: i64) -> Option<Vec<i64>> {
        let first = elements.first()?.as_ref()?;
        let spelled = |list: &[Expr<'a>]| list.iter().map(|&part| outline(cx, part)).collect::<Vec<_>>();
        let place = |element: &Option<Self>| {
            let Self { array, rows, terms, constant, .. } = element.as_ref()?;
            let is_in_run = *array == first.array
                && spelled(rows) == spelled(&first.rows)
                && spelled(terms) == spelled(&first.terms)
                && constant / size == first.constant / size;
            is_in_run.then_some(constant % size)
        };
        let is_multiple = |&term: &Expr<'a>| {
            factors_of_two(cx, term) >= size.trailing_zeros() && !term.parts().any(|part| may_split(cx, part))
        };
        let is_aligned = first.terms.iter().all(is_multiple);
        elements.iter().map(place).collect::<Option<_>>().filter(|_| is_aligned)
    }

    /// The subscripts of the tile whose first register this is. Tiles of two start at 0 and 2, or at 0 and 1, of each four.
    /// `hipify_check` is shown the parts that `is_open` picks.
    pub fn tile(&self, cx: &Context<'a>, registers: i64, is_open: impl Fn(Expr<'a>) -> bool) -> String {
        let text = |&part: &Expr<'a>| {
            let text = String::from_utf8_lossy(&cx.translated_on_one_line(part.tokens())).into_owned();
            if is_open(part) { format!("hipify_check({text})") } else { text }
        };
        let whole = self.constant / registers + i64::from(registers == 2) * (self.constant % 2);
        let terms = self.terms.iter().map(|term| format!("({}) / {registers}", text(term)));
        let last: Vec<_> =
            terms.chain((whole > 0 || self.terms.is_empty()).then(|| whole.to_string())).collect();
        self.rows.iter().map(text).chain([last.join(" + ")]).map(|index| format!("[{index}]")).collect()
    }
}

/// An expression as text that is the same with or without needless parentheses.
fn outline<'a>(cx: &Context<'a>, expression: Expr<'a>) -> Vec<u8> {
    let expression = expression.without_parentheses();
    match (literal(cx, expression), expression.kind()) {
        (Some(number), _) => number.to_string().into_bytes(),
        (_, ExprKind::Binary { left, operator, right }) => {
            [b"(", &outline(cx, left)[..], operator, &outline(cx, right), b")"].concat()
        }
        _ => expression.tokens().map(|at| cx.tokens.spelling(at)).collect::<Vec<_>>().join(&b' '),
    }
}

/// The value of a number that any cast to an integer leaves as it is.
fn literal<'a>(cx: &Context<'a>, expression: Expr<'a>) -> Option<i64> {
    let ExprKind::Literal(token) = expression.bare().kind() else { return None };
    cx.tokens.integer(token).filter(|&number| number < 128 || expression.tokens().len() == 1)
}

/// How often an expression's value is sure to divide by two.
fn factors_of_two<'a>(cx: &Context<'a>, expression: Expr<'a>) -> u32 {
    let of = |part| factors_of_two(cx, part);
    if let Some(number) = literal(cx, expression) {
        return number.trailing_zeros();
    }
    match expression.without_parentheses().kind() {
        ExprKind::Binary { left, operator: b"*", right } => of(left) + of(right),
        ExprKind::Binary { left, operator: b"+" | b"-", right } => of(left).min(of(right)),
        ExprKind::Binary { left, operator: b"<<", right } => {
            of(left) + literal(cx, right).map_or(0, |count| count.clamp(0, 8) as u32)
        }
        ExprKind::Name(name) => match cx.semantics.variable(name) {
            Some(found) if found.declaration.specifier(b"constexpr").is_some() => {
                cx.semantics.constant(expression).map_or(0, i64::trailing_zeros)
            }
            Some(found) => of_counter(cx, found).unwrap_or(0),
            None => cx.file.number(cx.tokens.word(name)).map_or(0, i64::trailing_zeros),
        },
        _ => 0,
    }
}

/// The same for the `j` of `for (int j = 0; j < n; j += 2)`.
fn of_counter<'a>(cx: &Context<'a>, counter: Declarator<'a>) -> Option<u32> {
    let [start, update] = cx.semantics.values(counter)[..] else { return None };
    let ExprKind::Assignment { operator: b"+=", value: step, .. } = update.kind() else { return None };
    let is_in_head =
        matches!(update.statement()?.kind(), StmtKind::Loop(found) if found.update == Some(update));
    let both = literal(cx, start)? | literal(cx, step)?;
    (is_in_head && update.statement()?.tokens().contains(&counter.name()?)).then_some(both.trailing_zeros())
}

/// Whether a name may be a macro that splits the expression around it, as `#define LAST n + 1` does `2 * LAST`.
fn may_split<'a>(cx: &Context<'a>, part: Expr<'a>) -> bool {
    let ExprKind::Name(name) = part.kind() else { return false };
    let is_whole =
        |body: Expr<'a>| !matches!(body.kind(), ExprKind::Binary { .. } | ExprKind::Conditional { .. });
    !cx.file.macro_words(cx.tokens.word(name)).is_empty()
        && !cx.semantics.only_value(name).is_some_and(is_whole)
}
