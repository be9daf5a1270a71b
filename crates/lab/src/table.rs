//! Tables of figures, whose rows can be linked to points of a plot.

use crate::Html;

/// Longer tables show every second row, or every fifth, and so on.
const MOST_ROWS: usize = 101;
/// The columns of numbers that a phone has room for.
const MOST_ABREAST: usize = 4;
/// The most columns that the styles can fold a table into.
const MOST_FOLDED: usize = 8;

#[derive(Default)]
pub struct Table {
    /// Headings above the headings, each with the number of columns that it covers.
    pub groups: Vec<(Html, usize)>,
    pub headings: Vec<Html>,
    body: Html,
    foot: Html,
}

impl Table {
    pub fn new(headings: Vec<Html>) -> Self {
        Self { headings, ..Self::default() }
    }

    /// Adds a row, which lights the points of its own view that carry this `index` in [`plot::Mark::rows`].
    pub fn row(&mut self, index: usize, cells: impl IntoIterator<Item = Html>) {
        self.row_in_doubt(index, false, cells);
    }

    /// As [`row`](Self::row), but faint if it `is_doubted`.
    pub fn row_in_doubt(&mut self, index: usize, is_doubted: bool, cells: impl IntoIterator<Item = Html>) {
        let cells: Html = cells.into_iter().map(|cell| html!("<td>{}</td>", cell)).collect();
        self.body.push(html!(
            "<tr data-row=\"{}\"{}>{}</tr>",
            index,
            is_doubted.then_some(" data-doubted"),
            cells
        ));
    }

    /// Adds a summary under the rows, with one cell for each group after the first.
    pub fn summary(&mut self, label: Html, cells: impl IntoIterator<Item = Html>) {
        let mut spans = self.groups.iter().map(|(_, span)| *span);
        let mut row = html!("<th scope=\"row\" colspan=\"{}\">{}</th>", spans.next().unwrap_or(1), label);
        for cell in cells {
            row.push(html!("<td colspan=\"{}\">{}</td>", spans.next().unwrap_or(1), cell));
        }
        self.foot.push(html!("<tr>{}</tr>", row));
    }

    /// On a phone, a wide table sets each group's cells one above the other. See `lab-tables.css`.
    fn folding(&self) -> Option<Html> {
        let lines = self.groups.get(1..)?.last()?.1;
        let columns = self.headings.len().div_ceil(lines);
        let lone = (self.groups[0].1 % lines == 1).then_some(" lone-first");
        (lines > 1 && self.headings.len() > MOST_ABREAST && columns <= MOST_FOLDED)
            .then(|| html!(" class=\"folds lines-{} columns-{}{}\"", lines, columns, lone))
    }

    pub fn html(&self) -> Html {
        let group = |(label, span): &(Html, usize)| match label.is_empty() {
            true => html!("<td colspan=\"{}\"></td>", span),
            false => html!("<th scope=\"colgroup\" colspan=\"{}\">{}</th>", span, label),
        };
        let groups: Html = self.groups.iter().map(group).collect();
        let groups = (!groups.is_empty()).then(|| html!("<tr class=\"groups\">{}</tr>", groups));
        let headings: Html =
            self.headings.iter().map(|label| html!("<th scope=\"col\">{}</th>", label)).collect();
        let foot = (!self.foot.is_empty()).then(|| html!("<tfoot>{}</tfoot>", self.foot));
        html!(
            "<table{}><thead>{}<tr>{}</tr></thead><tbody>{}</tbody>{}</table>",
            self.folding(),
            groups,
            headings,
            self.body,
            foot
        )
    }
}

/// Which of `count` rows to show, always with the last, and the words for it when some are left out.
pub fn shown_rows(count: usize) -> (Vec<usize>, Option<Html>) {
    let strides = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let mut strides = strides.map(|stride| stride as usize);
    let stride = strides.find(|stride| count.div_ceil(*stride) <= MOST_ROWS).unwrap_or(count);
    let mut rows: Vec<usize> = (0..count).step_by(stride).chain(count.checked_sub(1)).collect();
    rows.dedup();
    (rows, (stride > 1).then(|| html!(" (one row in {})", crate::number::count(stride as u64))))
}
