//! Walks one file's outline, and works out which builds reach each branch.

use rustc_hash::FxHashMap;

use super::expression::{Belief, Name, Value, and, not};
use super::outline::{Outline, Step, Test};
use super::port::{Build, Port, Setting};
use super::predefined::Predefined;
use super::reach::Reach;
use crate::engine::options::Options;

/// For each of [`Build::ALL`], whether something holds. `None` is 'it may'.
pub(super) type Truths = [Option<bool>; 4];

/// What some definitions of a macro make of it in one build.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Defined<'a> {
    /// There are none, so the build's flags or a system header may define it.
    #[default]
    Nowhere,
    /// They are for other compilers or GPUs. That makes it the project's own, which no flag defines.
    Elsewhere,
    As(Belief<'a>),
}

impl Defined<'_> {
    /// Joins what two files make of one macro, in either order.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::As(one), Self::As(other)) => Self::As(one.or(other)),
            (Self::As(_), _) | (_, Self::Nowhere) => self,
            _ => other,
        }
    }
}

/// By the hash of each macro's name, what each build makes of it.
pub(super) type Definitions<'a> = FxHashMap<u64, [Defined<'a>; 4]>;

/// What the other files of a translation unit do to a file's macros.
pub(super) trait OtherFiles<'a> {
    /// Whether any condition depends on a macro.
    fn matters(&self, name: u64) -> bool;
    fn defined(&self, name: u64, build: Build) -> Defined<'a>;
    /// Hears that every build has read the include at a position.
    fn include(&mut self, position: usize);
}

/// For a file that is read alone, any other may define any macro.
pub(super) struct Unseen;

impl<'a> OtherFiles<'a> for Unseen {
    fn matters(&self, _: u64) -> bool {
        true
    }

    fn defined(&self, _: u64, _: Build) -> Defined<'a> {
        Defined::Nowhere
    }

    fn include(&mut self, _: usize) {}
}

#[derive(Default)]
pub(super) struct Verdicts<'a> {
    /// By the number of each branch.
    pub branches: Vec<Reach>,
    /// By the position of each include. `None` under `#if 0`, and for `__has_include`.
    pub includes: Vec<Option<Reach>>,
    /// At the end of the file.
    pub definitions: Definitions<'a>,
}

#[derive(Clone, Copy)]
struct Place {
    truths: Truths,
    reach: Reach,
}

pub(super) struct Judge<'a, 'b> {
    pub outline: &'a Outline,
    pub options: &'b Options,
    pub port: Port,
    pub others: &'b mut dyn OtherFiles<'a>,
}

impl<'a> Judge<'a, '_> {
    pub fn walk(self) -> Verdicts<'a> {
        let mut verdicts =
            Verdicts { includes: vec![None; self.outline.include_count], ..Verdicts::default() };
        let mut place = Place { truths: [Some(true); 4], reach: Reach::EVERYWHERE };
        // For each open chain: the place around it, and whether no branch of it has been taken yet.
        let mut open: Vec<(Place, Truths)> = Vec::new();
        for step in &self.outline.steps {
            match step {
                Step::If | Step::Else => {
                    open.extend(matches!(step, Step::If).then_some((place, [Some(true); 4])));
                    let Some((around, none_taken)) = open.last_mut() else { continue };
                    place = self.enter(verdicts.branches.len(), *around, none_taken, &verdicts.definitions);
                    verdicts.branches.push(place.reach);
                }
                Step::Endif => place = open.pop().map_or(place, |(around, _)| around),
                _ if place.truths[Build::Any as usize] == Some(false) => {}
                Step::Include(position) => {
                    verdicts.includes[*position] = Some(place.reach);
                    if place.truths[..Build::Any as usize] == [Some(true); 3] {
                        self.others.include(*position);
                    }
                }
                Step::Define(name, _) | Step::Undefine(name) if !self.others.matters(*name) => {}
                Step::Define(name, body) => {
                    let belief = Belief { is_defined: Some(true), value: Value::Body(body) };
                    assign(verdicts.definitions.entry(*name).or_default(), belief, place.truths);
                }
                Step::Undefine(name) => {
                    assign(verdicts.definitions.entry(*name).or_default(), Belief::UNDEFINED, place.truths);
                }
            }
        }
        verdicts
    }

    fn enter(&self, number: usize, around: Place, none_taken: &mut Truths, own: &Definitions<'a>) -> Place {
        let tests = &self.outline.tests;
        let test = &tests[number];
        let holds = |test: &Test, build| {
            let setting = Setting {
                options: self.options,
                port: self.port,
                kind: self.outline.kind,
                test,
                is_in_amd_code: around.reach.is_amd_only,
            };
            test.condition.holds(&|name| self.believe(name, build, setting, own))
        };
        let taken = Build::ALL.map(|build| {
            let rivals =
                test.rivals(self.options).iter().filter(|_| matches!(build, Build::Device | Build::Host));
            let holds =
                rivals.fold(holds(test, build), |so_far, &at| and(so_far, not(holds(&tests[at], build))));
            let is_open = &mut none_taken[build as usize];
            and(std::mem::replace(is_open, and(*is_open, not(holds))), holds)
        });
        let truths = Build::ALL.map(|build| and(around.truths[build as usize], taken[build as usize]));
        let [on_device, on_host, with_nvcc, _] = truths.map(|truth| truth != Some(false));
        let is_for_amd = test.chain_names_amd && matches!(taken, [_, _, Some(false), None | Some(true)]);
        let is_include_guard = number == 0 && self.outline.has_include_guard;
        let reach = Reach {
            is_live: on_device || on_host,
            is_in_device_pass: on_device,
            is_in_host_pass: on_host,
            is_certain: truths[..2] == [Some(true); 2],
            is_sure: truths[..2].contains(&Some(true)),
            is_live_with_nvcc: with_nvcc,
            is_amd_only: around.reach.is_amd_only || is_for_amd,
            is_conditional: !is_include_guard,
            branch: u32::try_from(number).ok(),
        };
        Place { truths, reach }
    }

    fn believe(&self, name: Name, build: Build, setting: Setting<'_>, own: &Definitions<'a>) -> Belief<'a> {
        if build == Build::Any {
            return Belief::default();
        }
        let here = own.get(&name.hash).map_or(Defined::Nowhere, |defined| defined[build as usize]);
        match (here.and(self.others.defined(name.hash, build)), name.predefined) {
            // Code defines the compilers' macros to humour an editor or a host compiler.
            (Defined::As(belief), Some(predefined @ Predefined::Amd(kind)))
                if !kind.is_switch() || (build == Build::Nvidia && belief.is_defined.is_none()) =>
            {
                setting.believe(predefined, build)
            }
            (Defined::As(_), Some(predefined @ (Predefined::Nvcc | Predefined::Cudacc))) => {
                setting.believe(predefined, build)
            }
            (Defined::As(belief), _) => belief,
            (_, Some(predefined)) => setting.believe(predefined, build),
            (Defined::Elsewhere, None) if self.port != Port::Undecided && !name.is_reserved => {
                Belief::UNDEFINED
            }
            _ => Belief::default(),
        }
    }
}

/// Applies a `#define` or an `#undef` that each build reads, may read or skips.
fn assign<'a>(defined: &mut [Defined<'a>; 4], belief: Belief<'a>, truths: Truths) {
    for (defined, truth) in defined.iter_mut().zip(truths) {
        *defined = match (truth, *defined) {
            (Some(true), _) => Defined::As(belief),
            (Some(false), Defined::Nowhere) if belief.is_defined == Some(true) => Defined::Elsewhere,
            (Some(false), before) => before,
            (None, Defined::As(before)) => Defined::As(before.or(belief)),
            (None, _) => Defined::As(Belief::default()),
        };
    }
}
