//! Rooted trees, which name the terms of Taylor's series for y′ = f(t, y) (Hairer, Nørsett and Wanner I, II.2).
//!
//! A vertex is f, differentiated once for each child. A leaf may also be t, so that a node counts apart from its
//! row's sum.

/// A term of Taylor's series, and with it an order condition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tree {
    /// The derivatives of f by t at the root: the power of the node in the condition.
    pub times: u32,
    /// What each derivative by y is applied to.
    pub children: Vec<Tree>,
}

/// The letters of a condition's indices, one for each vertex.
const INDICES: [char; 9] = ['i', 'j', 'k', 'l', 'm', 'n', 'p', 'r', 's'];

/// One factor of a condition's sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// bᵢ
    Weight(char),
    /// aᵢⱼ
    Entry(char, char),
    /// cᵢ, to a power.
    Node(char, u32),
}

/// One f in a term of Taylor's series, as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Derivative {
    /// Its subscript, such as `ty`, which may be empty.
    pub by: String,
    /// The brackets or comma that follow it.
    pub punctuation: String,
}

impl Tree {
    /// The number of vertices: the power of h that the term goes with.
    pub fn order(&self) -> u32 {
        1 + self.times + self.children.iter().map(Tree::order).sum::<u32>()
    }

    /// γ. The condition is that the sum is 1/γ.
    pub fn density(&self) -> u32 {
        self.order() * self.children.iter().map(Tree::density).product::<u32>()
    }

    /// What a Runge–Kutta method's condition sums over all indices.
    pub fn factors(&self) -> Vec<Factor> {
        let mut factors = vec![Factor::Weight(INDICES[0])];
        self.add_factors(&mut 0, &mut factors);
        factors
    }

    /// Its term of Taylor's series, such as f_ty(f), from left to right.
    pub fn differential(&self) -> Vec<Derivative> {
        let by = "t".repeat(self.times as usize) + &"y".repeat(self.children.len());
        let mut written = vec![Derivative { by, punctuation: String::new() }];
        for index in 0..=self.children.len() {
            let (child, last) = (self.children.get(index), written.len() - 1);
            written[last].punctuation += match (index, child) {
                (0, None) => "",
                (0, Some(_)) => "(",
                (_, Some(_)) => ", ",
                (_, None) => ")",
            };
            written.extend(child.map(Tree::differential).unwrap_or_default());
        }
        written
    }

    fn add_factors(&self, last: &mut usize, factors: &mut Vec<Factor>) {
        let own = INDICES[*last];
        factors.extend((self.times > 0).then_some(Factor::Node(own, self.times)));
        for child in &self.children {
            *last += 1;
            factors.push(Factor::Entry(own, INDICES[*last]));
            child.add_factors(last, factors);
        }
    }

    /// Books state the conditions with nodes for leaves, and the bushy ones first.
    pub(super) fn rank(&self) -> (u32, u32) {
        let own = (u32::from(self.order() == 1), 1);
        self.children
            .iter()
            .map(Tree::rank)
            .fold(own, |(leaves, vertices), (a, b)| (leaves + a, vertices + b))
    }
}

/// The leaf t, which is no tree of its own.
pub const TIME: usize = 0;

/// A tree as Butcher's product: an earlier tree with one more child grafted on its root.
#[derive(Clone, Copy)]
pub struct Graft {
    pub parts: Option<(usize, usize)>,
    pub order: u32,
    pub density: u32,
}

/// Every tree up to some order, each once, with the lower orders first.
pub struct Forest(pub Vec<Graft>);

impl Forest {
    /// The leaves t and f.
    pub fn new() -> Forest {
        Forest(vec![Graft { parts: None, order: 1, density: 1 }; 2])
    }

    /// Adds the trees of the next order.
    pub fn grow(&mut self) {
        let known = self.0.len();
        let order = self.0[known - 1].order + 1;
        for index in TIME + 1..known {
            let stock = self.0[index];
            // Children are grafted in one order only, so that no tree comes twice.
            for scion in 0..stock.parts.map_or(known, |(_, last)| last + 1) {
                if stock.order + self.0[scion].order == order {
                    let density = stock.density / stock.order * order * self.0[scion].density;
                    self.0.push(Graft { parts: Some((index, scion)), order, density });
                }
            }
        }
    }

    pub fn tree(&self, index: usize) -> Tree {
        let Some((stock, scion)) = self.0[index].parts else { return Tree::default() };
        let mut tree = self.tree(stock);
        match scion {
            TIME => tree.times += 1,
            _ => tree.children.insert(0, self.tree(scion)),
        }
        tree
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_written_with_its_subscripts_and_brackets() {
        let tree = |times, children| Tree { times, children };
        let term = tree(1, vec![tree(0, vec![Tree::default()]), tree(2, vec![])]);
        assert_eq!(crate::Condition::Term(term).to_string(), "the coefficient of h^7 f_tyy(f_y(f), f_tt)");
    }

    #[test]
    fn the_trees_are_as_many_as_cayley_counted() {
        let mut forest = Forest::new();
        (1..8).for_each(|_| forest.grow());
        let trees: Vec<Tree> = (TIME + 1..forest.0.len()).map(|index| forest.tree(index)).collect();
        let count = |order, keeps: &dyn Fn(&Tree) -> bool| {
            trees.iter().filter(|tree| tree.order() == order && keeps(tree)).count()
        };
        let has_no_time =
            |tree: &Tree| !tree.factors().iter().any(|factor| matches!(factor, Factor::Node(..)));
        assert_eq!(
            [1, 2, 3, 4, 5, 6, 7, 8].map(|order| count(order, &has_no_time)),
            [1, 1, 2, 4, 9, 20, 48, 115]
        );
        assert_eq!([1, 2, 3, 4, 5].map(|order| count(order, &|_| true)), [1, 2, 5, 13, 37]);
        assert!(trees.iter().zip(&forest.0[1..]).all(|(tree, graft)| tree.density() == graft.density));
    }
}
