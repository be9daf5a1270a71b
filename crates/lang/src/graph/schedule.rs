//! Orders nodes into nested branches, so that what only one branch needs is computed only there.

use std::collections::HashMap;

use super::{Graph, Id, Op};

/// Deeper choices compute both sides, which keeps the search for a common branch short.
const DEEPEST: usize = 256;

/// Positions are those in the list of nodes.
pub enum Step {
    Compute(usize),
    /// The start of a `Select`'s first branch, its second branch, and its end.
    Then(usize),
    Else(usize),
    End(usize),
}

struct Branch {
    parent: usize,
    depth: usize,
    nodes: Vec<usize>,
}

/// Each node goes in the innermost branch that holds all its users, so none is written twice.
pub fn schedule(graph: &Graph, nodes: &[Id], roots: &[Id]) -> Vec<Step> {
    let position = |id: Id| nodes.partition_point(|&other| other < id);
    let mut branches = vec![Branch { parent: 0, depth: 0, nodes: Vec::new() }];
    let mut homes: Vec<Option<usize>> = vec![None; nodes.len()];
    let mut sides: HashMap<usize, usize> = HashMap::new();
    roots.iter().for_each(|&root| homes[position(root)] = Some(0));

    for (at, &id) in nodes.iter().enumerate().rev() {
        let (node, home) = (graph.node(id), homes[at].unwrap_or(0));
        branches[home].nodes.push(at);
        let mut places = [home; 3];
        if node.op == Op::Select {
            let (first, depth) = (branches.len(), branches[home].depth + 1);
            sides.insert(at, first);
            branches.extend([(); 2].map(|()| Branch { parent: home, depth, nodes: Vec::new() }));
            if depth < DEEPEST {
                places = [home, first, first + 1];
            }
        }
        for (&operand, place) in node.operands().iter().zip(places) {
            let home = &mut homes[position(operand)];
            *home = Some(home.map_or(place, |earlier| common(&branches, earlier, place)));
        }
    }

    let mut steps = Vec::new();
    let mut pending: Vec<Step> = branches[0].nodes.iter().map(|&at| Step::Compute(at)).collect();
    while let Some(step) = pending.pop() {
        match step {
            Step::Compute(at) if sides.contains_key(&at) => {
                let contents =
                    |side: usize| branches[sides[&at] + side].nodes.iter().map(|&at| Step::Compute(at));
                pending.push(Step::End(at));
                pending.extend(contents(1));
                pending.push(Step::Else(at));
                pending.extend(contents(0));
                steps.push(Step::Then(at));
            }
            step => steps.push(step),
        }
    }
    steps
}

fn common(branches: &[Branch], mut a: usize, mut b: usize) -> usize {
    while a != b && a != 0 && b != 0 {
        if branches[a].depth > branches[b].depth { a = branches[a].parent } else { b = branches[b].parent }
    }
    a.min(b)
}
