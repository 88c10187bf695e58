//! Tests of the compute capability. One that some AMD GPU answers unlike `--cuda-arch` gets a warning, the rest a note.

use std::cmp::Ordering;
use std::ops::Range;

use super::function_body;
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::rules::device_properties::DeviceProperties;
use crate::engine::source::Mark;
use crate::engine::syntax::is_keyword;

/// What gfx90a, gfx942, gfx950, gfx1030, gfx1100 and gfx1200 report.
const AMD_CAPABILITIES: [(i64, i64); 6] = [(9, 0), (9, 4), (9, 5), (10, 3), (11, 0), (12, 0)];
/// More variables that hold the major number are not followed.
const MAX_VARIABLES: usize = 8;
/// The most tokens in an operand such as `devices[i].minor`.
const MAX_OPERAND: usize = 12;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let properties = DeviceProperties::default();
    let members = cx.source.marked(Mark::Major).filter(|&at| properties.may_have_member(cx, at));
    let mut uses: Vec<_> = members.filter_map(|at| Some((cx.syntax.operand_start(at + 1)?, at))).collect();
    let majors = uses.iter().filter(|&&(_, at)| tokens.word(at) == b"major");
    let variables: Vec<_> = (majors.filter_map(|&(start, at)| assigned(tokens, start, at)))
        .chain(cx.source.sites.iter().filter_map(|site| queried(tokens, site.token)))
        .take(MAX_VARIABLES)
        .collect();
    for variable in variables {
        let is_use = |&at: &usize| tokens.word(at) == tokens.word(variable) && !tokens.is_member_access(at);
        uses.extend(extent(cx, variable).filter(is_use).map(|at| (at, at)));
    }
    uses.sort_unstable();
    uses.dedup();
    let assumed = (i64::from(cx.options.cuda_arch / 100), i64::from(cx.options.cuda_arch / 10 % 10));
    let verdict = |&(start, at): &(usize, usize)| {
        let verdict = judge(tokens, start, at, assumed).filter(|_| !cx.reach(at).is_amd_only)?;
        let is_minor = tokens.word(at) == b"minor";
        let mut outermost = start;
        while let Some(open) = tokens
            .enclosing(outermost)
            .filter(|&open| tokens.kind(open) == Kind::Open(b'(') && start - open < 64)
        {
            outermost = open;
        }
        // The minor number is judged only where it stands alone.
        Some((
            cx.syntax.statement_start(outermost),
            is_minor,
            if is_minor { Verdict::Differs } else { verdict },
            at,
        ))
    };
    let mut verdicts: Vec<_> = uses.iter().filter_map(verdict).collect();
    // `major > 8 || major == 8 && minor >= 6` is one test.
    verdicts.sort_unstable();
    verdicts.dedup_by_key(|&mut (statement, ..)| statement);
    for (_, _, verdict, at) in verdicts {
        let (code, message) = match verdict {
            Verdict::Differs => {
                (Code::CapabilityTest, "this test of the compute capability gets AMD's gfx number")
            }
            Verdict::Computed => {
                (Code::CapabilityTest, "a compute capability is computed from AMD's gfx number")
            }
            Verdict::Minimum => (Code::PortingNote, "every AMD GPU counts as a recent one in this test"),
        };
        let advice = "gfx90a reports 9.0 and gfx1100 reports 11.0; ask for the feature itself";
        cx.report(code, at, "major", message.into(), advice);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Differs,
    Computed,
    /// Every AMD GPU gives the answer of the assumed architecture, or the limit is a variable.
    Minimum,
}

/// The function of which a variable is a local, or else the file.
fn extent(cx: &Context<'_>, variable: usize) -> Range<usize> {
    let tokens = cx.tokens;
    let declares = |at: usize| {
        let before = tokens.word_before(at);
        tokens.word(at) == tokens.word(variable) && is_keyword(before) && before != b"return"
    };
    function_body(cx, variable).filter(|body| body.clone().any(declares)).unwrap_or(0..tokens.len())
}

/// The variable in `variable = properties.major;`.
fn assigned(tokens: Tokens<'_>, start: usize, member: usize) -> Option<usize> {
    let is_whole = matches!(tokens.kind_before(start), Kind::Punct(b'=') | Kind::Open(b'{'))
        && matches!(tokens.kind(member + 1), Kind::Punct(b';' | b',') | Kind::Close(b'}'));
    Some(back(start, 2)).filter(|&name| is_whole && tokens.kind(name) == Kind::Word)
}

/// The variable in `(&variable, cudaDevAttrComputeCapabilityMajor` or `cuDeviceComputeCapability(&variable`.
fn queried(tokens: Tokens<'_>, site: usize) -> Option<usize> {
    let variable = match tokens.word(site) {
        b"cudaDevAttrComputeCapabilityMajor" | b"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR" => {
            back(site, 2)
        }
        b"cuDeviceComputeCapability" => site + 3,
        _ => return None,
    };
    Some(variable).filter(|&name| tokens.is_punct(back(name, 1), b'&') && tokens.kind(name) == Kind::Word)
}

/// What to say of the use of the major number in `start..=major`, if anything.
fn judge(tokens: Tokens<'_>, start: usize, major: usize, assumed: (i64, i64)) -> Option<Verdict> {
    let callee = tokens.word_before(back(start, 1));
    if tokens.kind_before(start) == Kind::Open(b'(')
        && matches!(callee, b"switch" | b"make_pair" | b"make_tuple" | b"tie")
    {
        return Some(Verdict::Computed);
    }
    let mut reader = Reader { tokens, at: major + 1 };
    let major_weight = reader
        .weight()
        .or_else(|| tokens.integer(back(start, 2)).filter(|_| tokens.is_punct(back(start, 1), b'*')));
    let minor_weight = reader.minor_weight();
    let is_combined = minor_weight.is_some() || major_weight.is_some_and(|weight| weight % 10 == 0);
    let (accepts, limit) = match reader.comparison() {
        Some(accepts) => (accepts, tokens.integer(reader.at)),
        None if is_combined => return Some(Verdict::Computed),
        None => reversed_comparison(tokens, start)?,
    };
    let passes = |(major, minor): (i64, i64)| {
        let value = (major.saturating_mul(major_weight.unwrap_or(1)))
            .saturating_add(minor.saturating_mul(minor_weight.unwrap_or(0)));
        limit.map(|limit| accepts(value.cmp(&limit)))
    };
    // A limit that is a variable is most often a minimum, which every AMD GPU meets.
    let differs = AMD_CAPABILITIES.into_iter().any(|capability| passes(capability) != passes(assumed));
    Some(if differs { Verdict::Differs } else { Verdict::Minimum })
}

type Comparison = fn(Ordering) -> bool;

const COMPARISONS: [(&str, Comparison, Comparison); 6] = [
    (">=", Ordering::is_ge, Ordering::is_le),
    ("<=", Ordering::is_le, Ordering::is_ge),
    ("==", Ordering::is_eq, Ordering::is_eq),
    ("!=", Ordering::is_ne, Ordering::is_ne),
    (">", Ordering::is_gt, Ordering::is_lt),
    ("<", Ordering::is_lt, Ordering::is_gt),
];

/// Reads `9 <= ` before a token.
fn reversed_comparison(tokens: Tokens<'_>, operand: usize) -> Option<(Comparison, Option<i64>)> {
    COMPARISONS.into_iter().find_map(|(operator, _, reversed)| {
        let at = back(operand, operator.len());
        let follows_operand = matches!(tokens.kind_before(at), Kind::Number | Kind::Word);
        (follows_operand && Reader { tokens, at }.take(operator)).then(|| (reversed, tokens.integer(at - 1)))
    })
}

/// Reads what follows the major number in `(major << 4) + minor >= 0x90`.
struct Reader<'a> {
    tokens: Tokens<'a>,
    at: usize,
}

impl Reader<'_> {
    fn take(&mut self, operator: &str) -> bool {
        let mut at = self.at;
        while self.tokens.kind(at) == Kind::Close(b')') {
            at += 1;
        }
        let is_there = operator.bytes().zip(at..).all(|(byte, at)| self.tokens.is_punct(at, byte));
        if is_there {
            self.at = at + operator.len();
        }
        is_there
    }

    fn weight(&mut self) -> Option<i64> {
        let mut ahead = Reader { ..*self };
        let is_shift = ahead.take("<<");
        let number = (is_shift || ahead.take("*")).then(|| self.tokens.integer(ahead.at))??;
        self.at = ahead.at + 1;
        if is_shift { 1_i64.checked_shl(number.try_into().ok()?) } else { Some(number) }
    }

    fn minor_weight(&mut self) -> Option<i64> {
        let tokens = self.tokens;
        let first = (self.take("+") || self.take("|")).then_some(self.at)?;
        let is_minor = |&at: &usize| tokens.word(at).to_ascii_lowercase().ends_with(b"minor");
        self.at = (first..first + MAX_OPERAND).find(is_minor)? + 1;
        Some(self.weight().or(tokens.integer(first)).unwrap_or(1))
    }

    fn comparison(&mut self) -> Option<Comparison> {
        if self.take("<<") || self.take(">>") {
            return None;
        }
        COMPARISONS.into_iter().find(|(operator, ..)| self.take(operator)).map(|(_, accepts, _)| accepts)
    }
}
