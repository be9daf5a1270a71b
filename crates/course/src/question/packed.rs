//! A question as a page carries it. Its variants differ in little but their numbers, so they share their text.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Serialize, Deserialize)]
struct Packed {
    id: String,
    number: usize,
    /// Pieces of JSON: numbers, and what stands between them.
    pieces: Vec<String>,
    /// For each variant, the start and the length of each run of pieces that makes up its JSON.
    variants: Vec<Vec<[usize; 2]>>,
}

impl Packed {
    /// Takes the longest run that is there already, and adds a piece only where there is none.
    fn add(&mut self, json: &str) {
        let is_figure = |sign: &char| sign.is_ascii_digit() || *sign == '.';
        let signs: Vec<char> = json.chars().collect();
        let own: Vec<String> =
            signs.chunk_by(|a, b| is_figure(a) == is_figure(b)).map(String::from_iter).collect();
        let (mut rest, mut runs, known) = (&own[..], Vec::<[usize; 2]>::new(), self.pieces.len());
        while let Some(first) = rest.first() {
            let shared =
                |start: usize| self.pieces[start..].iter().zip(rest).take_while(|(a, b)| a == b).count();
            let longest = (0..known).map(|start| [start, shared(start)]).max_by_key(|run| run[1]);
            let run = longest.filter(|run| run[1] > 0).unwrap_or([self.pieces.len(), 1]);
            self.pieces.extend((run[0] == self.pieces.len()).then(|| first.clone()));
            match runs.last_mut() {
                Some(last) if last[0] + last[1] == run[0] => last[1] += run[1],
                _ => runs.push(run),
            }
            rest = &rest[run[1]..];
        }
        self.variants.push(runs);
    }
}

pub fn write<Variant: Serialize>(id: &str, number: usize, variants: &[Variant]) -> String {
    let mut packed = Packed { id: id.into(), number, pieces: Vec::new(), variants: Vec::new() };
    variants.iter().for_each(|variant| packed.add(&serde_json::to_string(variant).unwrap_or_default()));
    serde_json::to_string(&packed).unwrap_or_default()
}

/// The id, the number and at least one variant.
pub fn read<Variant: DeserializeOwned>(json: &str) -> Option<(String, usize, Vec<Variant>)> {
    let Packed { id, number, pieces, variants } = serde_json::from_str(json).ok()?;
    let unpack = |runs: &Vec<[usize; 2]>| {
        let runs = runs.iter().flat_map(|&[start, length]| pieces.iter().skip(start).take(length));
        serde_json::from_str(&runs.map(String::as_str).collect::<String>()).ok()
    };
    let variants: Vec<_> = variants.iter().map(unpack).collect::<Option<_>>()?;
    (!variants.is_empty()).then_some((id, number, variants))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_come_back_whole_and_share_their_words() {
        let words = "A long sentence, with “quotes”, é and a \\ in it. ".repeat(20);
        let variants: Vec<String> =
            (0..24).map(|k| format!("{words}{k}.5{}{words}", ["+", "−"][k % 2])).collect();
        let json = write("a", 3, &variants);
        assert!(json.len() < 3 * variants[0].len(), "{}", json.len());
        assert_eq!(read(&json), Some(("a".into(), 3, variants)));
    }
}
