//! PTX's blocks and the registers declared in them, which can outlive an `asm` statement.

use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Register {
    /// Its variable in C++. That of a vector or a numbered range is an array.
    pub variable: String,
    pub lanes: Option<usize>,
    pub count: Option<usize>,
    /// The token at which the variable's C++ scope ends.
    pub visible_until: usize,
}

#[derive(Default)]
struct Block {
    names: Vec<String>,
    /// Whether a brace stands for it in C++.
    braced: bool,
    /// The offset of its `{`.
    place: usize,
}

#[derive(Default)]
pub struct Scopes {
    blocks: Vec<Block>,
    registers: FxHashMap<String, Vec<Register>>,
    /// The variable for each name that is declared inside a lambda.
    variables: FxHashMap<String, String>,
    /// How often each C++ name has been asked for.
    taken: FxHashMap<String, usize>,
    /// How many blocks were open after the last `}`. Two branches of an `#if` may each have opened its block.
    excused: usize,
}

impl Scopes {
    /// The C++ name of a register or a label, which no keyword, macro or other register has.
    pub fn variable(&mut self, name: &str) -> String {
        if let Some(variable) = self.variables.get(name) {
            return variable.clone();
        }
        let variable = self.fresh(name);
        self.variables.insert(name.to_owned(), variable.clone());
        variable
    }

    fn fresh(&mut self, name: &str) -> String {
        let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        // The operands have the names that start with a digit.
        let prefix =
            if letters.starts_with(|first: char| first.is_ascii_alphabetic()) { "ptx_" } else { "ptx_r" };
        let variable = format!("{prefix}{letters}");
        let count = self.taken.entry(variable.clone()).or_default();
        *count += 1;
        if *count == 1 { variable } else { format!("{variable}_{count}") }
    }

    pub fn open(&mut self, braced: bool, place: usize) {
        self.blocks.push(Block { names: Vec::new(), braced, place });
    }

    /// Whether the block had a brace in C++, if one was open.
    pub fn close(&mut self) -> Option<bool> {
        let block = self.blocks.pop()?;
        for name in &block.names {
            self.forget(name);
        }
        Some(block.braced)
    }

    pub fn close_across_statements(&mut self) -> Option<bool> {
        let braced = self.close();
        self.excused = self.blocks.len();
        braced
    }

    /// The places of the blocks that no statement ends.
    pub fn never_closed(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().skip(self.excused).map(|block| block.place)
    }

    pub fn declare(&mut self, name: &str, register: Register) {
        self.registers.entry(name.to_owned()).or_default().push(register);
        if let Some(block) = self.blocks.last_mut() {
            block.names.push(name.to_owned());
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.registers.get_mut(name).and_then(Vec::pop);
    }

    /// A name for a variable that shares the user's scope, where an earlier one may still be declared.
    pub fn hoisted_name(&mut self, name: &str, visible_until: usize) -> String {
        // Only another branch of an `#if` can declare a name again before its block ends.
        let twin = self
            .registers
            .get(name)
            .and_then(|all| all.last())
            .filter(|last| last.visible_until == visible_until);
        if let Some(twin) = twin {
            return twin.variable.clone();
        }
        self.fresh(name)
    }

    pub fn find(&self, name: &str, token: usize) -> Option<&Register> {
        self.registers.get(name)?.last().filter(|register| token < register.visible_until)
    }

    /// The variable or array element for `r`, `r3` of a range, or `v.x`.
    pub fn element(&self, name: &str, token: usize) -> Option<String> {
        if let Some(register) = self.find(name, token).filter(|found| found.count.or(found.lanes).is_none()) {
            return Some(register.variable.clone());
        }
        let (register, index, length) = if let Some((stem, lane)) = name.split_once('.') {
            let register = self.find(stem, token)?;
            let index = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == lane)? % 4;
            (register, index, register.lanes?)
        } else {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let register = self.find(stem, token)?;
            (register, name[stem.len()..].parse().ok()?, register.count?)
        };
        (index < length).then(|| format!("{}[{index}]", register.variable))
    }
}
