//! Finds where a loop's registers are last read, so that their locals can be used again.

use ode::Instruction::{self, *};

/// Visits each instruction, and those within it.
pub fn walk(instructions: &[Instruction], visit: &mut dyn FnMut(&Instruction)) {
    for instruction in instructions {
        visit(instruction);
        match instruction {
            If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|list| walk(list, visit)),
            Repeat(list, _) => walk(list, visit),
            _ => {}
        }
    }
}

/// For each instruction of a list, the registers that it is the last to read, among those that the list works out.
/// One that is set by a copy may last from one turn to the next, and is left out.
pub fn last_reads(instructions: &[Instruction]) -> Vec<Vec<usize>> {
    // Each register, in order, with the place of its last reader so far.
    let mut made: Vec<(usize, Option<usize>)> = Vec::new();
    for (place, instruction) in instructions.iter().enumerate() {
        let mut read = |register: &usize| {
            if let Ok(index) = made.binary_search_by_key(register, |known| known.0) {
                made[index].1 = Some(place);
            }
        };
        walk(std::slice::from_ref(instruction), &mut |inner| match inner {
            Apply(_, _, a, b) | Relate(_, _, a, b) => [a, b].into_iter().for_each(&mut read),
            Copy(_, from) | If(from, ..) | Repeat(_, from) | StopUnless(from) => read(from),
            Evaluate(_, _, t, from) => from.iter().chain([t]).for_each(&mut read),
            Write(_, from) => from.iter().for_each(&mut read),
            Number(..) | Weight(..) | Advance(_) => {}
        });
        let results = match instruction {
            Apply(to, ..) | Relate(to, ..) => std::slice::from_ref(to),
            Evaluate(to, ..) => to,
            _ => &[],
        };
        for &to in results {
            made.insert(made.partition_point(|known| known.0 < to), (to, None));
        }
    }
    let mut spent = vec![Vec::new(); instructions.len()];
    for (register, place) in made {
        place.into_iter().for_each(|place| spent[place].push(register));
    }
    spent
}

#[cfg(test)]
mod tests {
    use super::*;
    use ode::Operation::Add;

    #[test]
    fn a_register_lasts_to_the_end_of_an_inner_list_that_reads_it() {
        let inner = vec![Apply(3, Add, 1, 0), Copy(0, 3), Relate(4, ode::Relation::Less, 0, 0)];
        let list = [Apply(1, Add, 0, 0), Apply(2, Add, 1, 1), Repeat(inner.clone(), 4), Copy(0, 2)];
        assert_eq!(last_reads(&list), [vec![], vec![], vec![1], vec![2]]);
        assert_eq!(last_reads(&inner), [vec![], vec![3], vec![]]);
    }
}
