//! Files as spreadsheets save them. Both workbooks have an empty sheet and one of notes before their readings.

use sheet::Table;
use sheet::table::{Cell, Holds};
use std::io::{Cursor, Write};

const WORKBOOKS: [&[u8]; 2] = [include_bytes!("files/readings.xlsx"), include_bytes!("files/readings.ods")];

#[test]
fn a_workbooks_table_is_found_and_its_dates_and_times_are_read() {
    for bytes in WORKBOOKS {
        let text = sheet::as_text(bytes).unwrap();
        assert!(text.ends_with("only “Readings” is read.\n"), "{text}");
        let table = Table::read(&text);
        let holds: Vec<_> = table.fields.iter().map(|field| field.holds).collect();
        assert_eq!(holds, [Holds::Dates, Holds::Clocks, Holds::Dates, Holds::Numbers]);
        assert_eq!(table.fields[3].heading, "Level, m");
        assert_eq!(table.records.iter().map(|record| record.line).collect::<Vec<_>>(), [3, 4, 5]);
        // 28 February 2021 is day 18,686.
        let first = [18_686.0, 6.0 + 1.5 / 3600.0, 18_686.75 + 1.25 / 86_400.0, 1.234];
        for (column, wanted) in first.into_iter().enumerate() {
            assert!((table.cells(column).next().unwrap().value().unwrap() - wanted).abs() < 1e-9, "{text}");
        }
        assert_eq!(table.cells(3).nth(1), Some(&Cell::Empty));
    }
}

#[test]
fn a_workbook_that_is_cut_short_is_refused() {
    for bytes in WORKBOOKS {
        assert!(sheet::as_text(&bytes[..bytes.len() / 2]).unwrap_err().contains("damaged"));
    }
}

const FIGURE: &str = r#"office:value-type="float" office:value="1""#;

/// A row that stands `down` times, of cells that are each given by their repeats and attributes.
fn row(down: u64, cells: &[(u64, &str)]) -> String {
    let cell = |(across, rest): &(u64, &str)| {
        format!(r#"<table:table-cell table:number-columns-repeated="{across}" {rest}/>"#)
    };
    let cells: String = cells.iter().map(cell).collect();
    format!(r#"<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>"#)
}

/// Reads an .ods in which each sheet has three rows of figures and then `rows`.
fn read_ods(sheets: usize, rows: &str) -> Result<String, String> {
    let figures = row(3, &[(2, FIGURE)]);
    let sheet = |name| format!(r#"<table:table table:name="{name}">{figures}{rows}</table:table>"#);
    let content: String = (0..sheets).map(sheet).collect();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", ""),
        ("content.xml", &content),
    ] {
        archive.start_file(name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    sheet::as_text(&archive.finish().unwrap().into_inner())
}

#[test]
fn a_small_ods_that_would_fill_the_memory_is_refused() {
    let stray = |down, across| row(down, &[(1, "")]) + &row(1, &[(across, ""), (1, FIGURE)]);
    let long = format!(r#"office:string-value="{}""#, "x".repeat(10_000));
    let spaces = r#"<table:table-row><table:table-cell office:value-type="string"><text:s text:c="3000000000"/></table:table-cell></table:table-row>"#;
    for (sheets, rows) in [
        (1, stray(90_000, 1000)),
        (40, stray(2000, 1000)),
        (1, row(1_000_000, &[(90, FIGURE)])),
        (1, row(u64::MAX, &[(u64::MAX, FIGURE)])),
        (1, row(300_000, &[(1, &long)])),
        (1, row(1, &[(16_000, ""), (1, "")]).repeat(3000)),
        (1, spaces.into()),
    ] {
        assert!(read_ods(sheets, &rows).unwrap_err().contains("too many cells"), "{rows:.200}");
    }
}

#[test]
fn an_ods_may_be_padded_to_the_edge_of_the_sheet_and_have_a_note_nearby() {
    let padding = row(1_048_000, &[(16_384, r#"table:style-name="plain""#)]);
    assert_eq!(read_ods(1, &padding).unwrap(), "1,1\n".repeat(3));
    let note =
        row(500, &[(1, "")]) + &row(1, &[(50, ""), (1, r#"office:string-value="note""#), (16_000, "")]);
    assert!(read_ods(1, &(note + &padding)).unwrap().ends_with(",note\n"));
}

#[test]
fn a_document_is_refused_by_its_kind() {
    for (bytes, kind) in
        [(&b"{\\rtf1\\ansi 0,1\\\n1,2}"[..], "rich text"), (b"%PDF-1.7\n%\xe2\xe3\0", "a PDF")]
    {
        assert!(sheet::decode(bytes).unwrap_err().to_string().contains(kind));
        assert!(sheet::as_text(bytes).is_err_and(|cause| cause.contains(kind) && cause.contains("CSV")));
    }
}

#[test]
fn lines_keep_their_numbers_past_blanks_and_quotations() {
    let text = "t,y,note\n\n0,1,\"two\nlines\"\n1,2,\"open\n2,3\n\n\n3,4";
    for ending in ["\n", "\r\n", "\r"] {
        let table = Table::read(&text.replace('\n', ending));
        let lines: Vec<_> = table.records.iter().map(|record| (record.line, record.cells.is_ok())).collect();
        assert_eq!(lines, [(3, true), (5, false), (6, true), (9, true)], "{ending:?}");
    }
}

#[test]
fn western_signs_are_not_taken_for_another_script() {
    for text in
        ["µ = 2", "y’ = –y", "y' = y²", "T (°C)", "y' = 2·y×½", "# Höhe, Größe", "a = 1 ± 2 €", "y' = ß y³"]
    {
        assert_eq!(sheet::decode(&encoding_rs::WINDOWS_1252.encode(text).0).unwrap(), text);
    }
}
