//! The smallest XLSX and ODS files, from tabs given as lines of comma-separated cells.

use std::io::{Cursor, Write};

fn archive(files: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let packed = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    for (name, text) in files {
        archive.start_file(name, packed).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn rows(text: &str, tag: &str, cell: impl Fn(&str, bool) -> String) -> String {
    let cells = |line: &str| {
        line.split(',').map(|text| cell(text, text.parse::<f64>().is_ok())).collect::<String>()
    };
    text.lines().map(|line| format!("<{tag}>{}</{tag}>", cells(line))).collect()
}

pub fn xlsx(tabs: &[(&str, &str)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
    };
    let cell = |text: &str, is_number| match is_number {
        // `XFD9=note` is a cell at that address.
        _ if let Some((at, text)) = text.split_once('=') => {
            format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#)
        }
        true => format!("<c><v>{text}</v></c>"),
        false => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let (mut files, mut sheets, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, text)) in (1..).zip(tabs) {
        sheets += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        let sheet =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows(text, "row", cell));
        files.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let listed = |links| format!("<Relationships>{links}</Relationships>");
    files.push((
        "xl/workbook.xml".into(),
        format!(r#"<workbook xmlns:r="{KINDS}"><sheets>{sheets}</sheets></workbook>"#),
    ));
    files.push(("xl/_rels/workbook.xml.rels".into(), listed(links)));
    files.push(("_rels/.rels".into(), listed(link(0, "officeDocument", "xl/workbook.xml"))));
    archive(files)
}

pub fn ods(tabs: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str, is_number| {
        let kind = if is_number {
            format!(r#""float" office:value="{text}""#)
        } else {
            r#""string""#.into()
        };
        format!(
            "<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let table = |(name, text): &(&str, &str)| {
        format!(
            r#"<table:table table:name="{name}">{}</table:table>"#,
            rows(text, "table:table-row", cell)
        )
    };
    ods_of(&String::from_iter(tabs.iter().map(table)))
}

pub fn ods_of(tables: &str) -> Vec<u8> {
    archive([
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{tables}</office:document-content>"),
        ),
    ])
}
