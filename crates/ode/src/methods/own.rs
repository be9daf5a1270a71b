//! Methods made while the program runs.
//!
//! A [`Method`](crate::Method) is `Copy` and lends its parts for `'static`, so these are never freed. Each is made
//! once, however often it is asked for, and together they have a limit.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use super::catalogue::{self, CATALOGUE, Entry, Family};
use super::extension::bootstrap;
use super::scheme::{Butcher, Scheme, SchemeError};
use super::tableau::{Interpolant, Tableau};
use super::theory::Theory;

/// Room for some 40,000 methods of four stages.
const MOST_BYTES: usize = 128 << 20;
/// About what a method takes, with its theory: a fixed part, and a part for each coefficient.
const BYTES: [usize; 2] = [2048, 48];

pub struct Own {
    pub entry: Entry,
    pub theory: Theory,
    /// The place in the catalogue of the method that has its coefficients.
    pub twin: Option<usize>,
    /// Numbered on from the catalogue.
    pub index: usize,
}

/// Equal methods are one and the same.
impl PartialEq for Own {
    fn eq(&self, other: &Own) -> bool {
        self.index == other.index
    }
}

impl Eq for Own {}

impl Hash for Own {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// A name, the numbers of steps and stages, and the bits of the coefficients.
type Key = (String, [usize; 2], Vec<u64>);

/// Every method made so far, and the bytes that they take.
static MADE: Mutex<(BTreeMap<Key, &'static Own>, usize)> = Mutex::new((BTreeMap::new(), 0));

pub fn make(name: &str, scheme: Scheme) -> Result<&'static Own, SchemeError> {
    let bits = scheme.coefficients().map(f64::to_bits).collect();
    let key: Key = (name.into(), [scheme.steps(), scheme.stages().len()], bits);
    let (made, bytes) = &mut *MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(own) = made.get(&key) {
        return Ok(own);
    }
    let needed = *bytes + 2 * name.len() + BYTES[0] + BYTES[1] * key.2.len();
    if needed > MOST_BYTES {
        return Err(SchemeError::NoRoom);
    }
    let twin = catalogue::place_of(&scheme);
    let theory = Theory::new(scheme);
    let entry = entry(String::from(name).leak(), &theory, twin);
    let own = Box::leak(Box::new(Own { entry, theory, twin, index: CATALOGUE.len() + made.len() }));
    made.insert(key, own);
    *bytes = needed;
    Ok(own)
}

fn entry(name: &'static str, theory: &Theory, twin: Option<usize>) -> Entry {
    let (scheme, order) = (theory.scheme(), theory.order().order);
    let own = Entry {
        name,
        title: name,
        order,
        error_order: None,
        family: Family::General { is_implicit: scheme.is_implicit() },
    };
    // A tableau of the catalogue is run as the catalogue runs it, with the interpolant that its makers gave it.
    if let Some(twin) = twin.filter(|_| scheme.steps() == 1) {
        let Entry { error_order, family, .. } = CATALOGUE[twin];
        return Entry { error_order: error_order.filter(|_| scheme.companion().is_some()), family, ..own };
    }
    let error_order = theory.companion_order().map(|other| other.order.min(order));
    let family = match theory.is_explicit_tableau {
        true => Family::Explicit(Box::leak(Box::new(tableau(scheme.tableau(true), order)))),
        false => own.family,
    };
    Entry { error_order, family, ..own }
}

fn leak_rows(rows: Vec<Vec<f64>>) -> &'static [&'static [f64]] {
    rows.into_iter().map(|row| &*row.leak()).collect::<Vec<_>>().leak()
}

fn tableau(Butcher { c, mut a, b, companion }: Butcher, order: u32) -> Tableau {
    a.iter_mut().enumerate().for_each(|(i, row)| row.truncate(i));
    let error: Vec<f64> = b.iter().zip(companion.iter().flatten()).map(|(b, other)| b - other).collect();
    let (a, b, c, error) = (leak_rows(a), &*b.leak(), &*c.leak(), &*error.leak());
    let plain = Tableau { a, b, c, error, coarse_error: &[], interpolant: Interpolant::Line };
    let interpolant = match order {
        0 | 1 if error.is_empty() => Interpolant::Line,
        2 if error.is_empty() => Interpolant::Parabola,
        _ => {
            let more = bootstrap(b, c.len() - usize::from(plain.ends_at_result()), order);
            Interpolant::Hermite { a: leak_rows(more.a), c: more.c.leak(), bends: leak_rows(more.bends) }
        }
    };
    Tableau { interpolant, ..plain }
}
