//! The names of a model, and what each stands for.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use super::characters::{canonical, spelling};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);

impl Name {
    pub const T: Name = Name(0);
    pub const X: Name = Name(1);
    pub const E: Name = Name(2);
    pub const PI: Name = Name(3);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Undefined,
    /// A parameter, or a quantity made from parameters alone.
    Constant,
    /// A quantity that changes along a solution.
    Quantity,
    /// `of_time` holds for `E(t)`, which may also be written `E`.
    Function {
        arity: usize,
        of_time: bool,
        varies: bool,
    },
    Unknown,
}

#[derive(Debug, Default)]
pub struct Entry {
    pub canonical: String,
    /// As first typed.
    pub spelling: String,
    pub role: Role,
    /// The role of `name[index]`, which may differ from that of the bare name.
    pub family: Role,
    /// Whether some statement begins with it, which tells the quotient `dx/dt` from the derivative.
    pub heads_statement: bool,
    /// How many statements give it a value with no derivative in it, or give one of its derivatives.
    pub definitions: usize,
    /// Whether an action sets it.
    pub assigned: bool,
    pub has_history: bool,
    /// Whether `find` names it. It is then an unknown that keeps still, and reads as a constant does.
    pub is_found: bool,
    /// Whether it is used anywhere but at the head of its own statements.
    pub is_read: bool,
    /// Whether it is undefined, and written somewhere as a function is.
    pub is_called: bool,
    /// The names in its definitions, with their primes.
    pub reads: Vec<(Name, u32)>,
}

impl Entry {
    pub fn role(&self, indexed: bool) -> Role {
        if indexed { self.family } else { self.role }
    }

    pub fn role_mut(&mut self, indexed: bool) -> &mut Role {
        if indexed { &mut self.family } else { &mut self.role }
    }

    pub fn is_defined(&self) -> bool {
        self.role != Role::Undefined || self.family != Role::Undefined
    }
}

#[derive(Debug)]
pub struct Scope {
    entries: Vec<Entry>,
    by_text: HashMap<String, Name>,
    /// The independent variable, once something has named it.
    pub named_independent: Option<Name>,
    /// Whether the model is a difference equation.
    pub discrete: bool,
    /// Whether the model has a matrix or a vector.
    pub has_lists: bool,
    /// The undefined names that only `exact` lines use, in written order.
    pub constants: Vec<Name>,
    /// The other undefined names of a model that has such lines.
    pub letters: Vec<Name>,
}

impl Default for Scope {
    fn default() -> Scope {
        let mut scope = Scope {
            entries: Vec::new(),
            by_text: HashMap::new(),
            named_independent: None,
            discrete: false,
            has_lists: false,
            constants: Vec::new(),
            letters: Vec::new(),
        };
        for name in ["t", "x", "e", "pi"] {
            scope.intern(name);
        }
        scope
    }
}

impl Scope {
    pub fn intern(&mut self, typed: &str) -> Name {
        let canonical = canonical(typed);
        *self.by_text.entry(canonical.clone()).or_insert_with(|| {
            self.entries.push(Entry { canonical, spelling: spelling(typed), ..Entry::default() });
            Name(self.entries.len() as u32 - 1)
        })
    }

    /// Another name with the same spelling, which no text finds.
    pub fn namesake(&mut self, name: Name) -> Name {
        let Entry { canonical, spelling, .. } = &self[name];
        self.entries.push(Entry {
            canonical: canonical.clone(),
            spelling: spelling.clone(),
            ..Entry::default()
        });
        Name(self.entries.len() as u32 - 1)
    }

    pub fn find(&self, typed: &str) -> Option<Name> {
        self.by_text.get(&canonical(typed)).copied()
    }

    pub fn independent(&self) -> Name {
        self.named_independent.unwrap_or(Name::T)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn spelling(&self, name: Name) -> &str {
        &self[name].spelling
    }
}

impl Index<Name> for Scope {
    type Output = Entry;
    fn index(&self, name: Name) -> &Entry {
        &self.entries[name.0 as usize]
    }
}

impl IndexMut<Name> for Scope {
    fn index_mut(&mut self, name: Name) -> &mut Entry {
        &mut self.entries[name.0 as usize]
    }
}
