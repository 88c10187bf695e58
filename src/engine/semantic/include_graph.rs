//! Who includes whom. The caller has worked out which file each include means.

use rustc_hash::FxHashSet;

use super::file::FileFacts;

pub struct IncludeGraph {
    /// For each file, the target of each of its includes.
    pub targets: Vec<Vec<Option<usize>>>,
    /// For each file, those that include it.
    pub includers: Vec<Vec<usize>>,
}

/// Which way to follow includes.
#[derive(Clone, Copy)]
pub enum Towards {
    Included,
    Includers,
}

impl IncludeGraph {
    /// Sorts the files by path. Each comes with the index, in the given order, of each include's target.
    pub fn sorting(files: Vec<(FileFacts, Vec<Option<usize>>)>) -> (Vec<FileFacts>, Self) {
        let mut numbered: Vec<_> = files.into_iter().enumerate().collect();
        numbered.sort_by(|(_, (one, _)), (_, (other, _))| one.path.cmp(&other.path));
        let mut places = vec![0; numbered.len()];
        numbered.iter().enumerate().for_each(|(place, (number, _))| places[*number] = place);
        let (files, mut targets): (Vec<_>, Vec<_>) = numbered.into_iter().map(|(_, file)| file).unzip();
        let mut includers = vec![Vec::new(); files.len()];
        for (index, (file, targets)) in files.iter().zip(&mut targets).enumerate() {
            targets.resize(file.includes.len(), None);
            for target in targets.iter_mut().flatten() {
                *target = places[*target];
                includers[*target].push(index);
            }
        }
        (files, Self { targets, includers })
    }

    /// For each file, those that include it by an include that passes a test of the includer, position and target.
    pub fn includers_through(&self, is_followed: impl Fn(usize, usize, usize) -> bool) -> Vec<Vec<usize>> {
        let mut includers = vec![Vec::new(); self.targets.len()];
        for (file, targets) in self.targets.iter().enumerate() {
            let found =
                targets.iter().enumerate().filter_map(|(position, target)| Some((position, (*target)?)));
            for (_, target) in found.filter(|&(position, target)| is_followed(file, position, target)) {
                includers[target].push(file);
            }
        }
        includers
    }

    fn neighbours(&self, file: usize, towards: Towards) -> impl Iterator<Item = usize> {
        let (included, includers) = match towards {
            Towards::Included => (&self.targets[file][..], &[][..]),
            Towards::Includers => (&[][..], &self.includers[file][..]),
        };
        included.iter().flatten().chain(includers).copied()
    }

    /// These files and all that can be reached from them.
    pub fn closure(&self, from: impl IntoIterator<Item = usize>, towards: Towards) -> FxHashSet<usize> {
        let mut waiting: Vec<usize> = from.into_iter().collect();
        let mut found: FxHashSet<usize> = waiting.iter().copied().collect();
        while let Some(file) = waiting.pop() {
            waiting.extend(self.neighbours(file, towards).filter(|&next| found.insert(next)));
        }
        found
    }

    /// Joins each file's value into its neighbours' until nothing changes.
    pub fn spread<T: Copy + PartialEq + std::ops::BitOr<Output = T>>(
        &self,
        mut values: Vec<T>,
        towards: Towards,
    ) -> Vec<T> {
        let mut waiting: Vec<usize> = (0..values.len()).collect();
        while let Some(file) = waiting.pop() {
            for next in self.neighbours(file, towards) {
                let joined = values[next] | values[file];
                if std::mem::replace(&mut values[next], joined) != joined {
                    waiting.push(next);
                }
            }
        }
        values
    }
}
