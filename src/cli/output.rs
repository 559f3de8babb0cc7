//! Writing results: aligned tables, JSON and CSV.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::Result;
use crate::{
    scenario::printable,
    view::{pad_left, pad_right},
};

/// Standard output. When its reader has gone, as after `| head`, the program ends quietly.
pub struct Stdout;

fn unless_closed<T>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        result => result,
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush())
    }
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Columns past the end of `aligns` are aligned right. A column with nothing below its first row is left out.
pub fn table(out: &mut dyn Write, aligns: &[Align], rows: &[Vec<String>]) -> Result {
    let columns = visible_columns(rows);
    for row in rows {
        let mut cells = Vec::new();
        for &(column, width) in &columns {
            let cell = row.get(column).map_or("", String::as_str);
            cells.push(if let Some(Align::Left) = aligns.get(column) {
                pad_right(cell, width)
            } else {
                pad_left(cell, width)
            });
        }
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// The index and width of each column that has something to show.
fn visible_columns(rows: &[Vec<String>]) -> Vec<(usize, usize)> {
    let mut visible = Vec::new();
    for column in 0..rows.first().map_or(0, Vec::len) {
        let widths = rows.iter().map(|row| row.get(column).map_or(0, |cell| cell.width()));
        if rows.len() == 1 || widths.clone().skip(1).any(|width| width > 0) {
            visible.push((column, widths.max().unwrap_or(0)));
        }
    }
    visible
}

pub fn paragraph(out: &mut dyn Write, words: &str) -> Result {
    Ok(writeln!(
        out,
        "{}",
        textwrap::fill(words, textwrap::Options::new(100).word_splitter(textwrap::WordSplitter::NoHyphenation))
    )?)
}

pub fn json(out: &mut dyn Write, value: &impl Serialize) -> Result {
    json_item(out, value)?;
    Ok(writeln!(out)?)
}

/// With no line break after it.
pub fn json_item(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, JsonStyle::default()))?)
}

/// Indented JSON that also escapes the characters that JSON allows and a terminal would obey.
#[derive(Default)]
struct JsonStyle(serde_json::ser::PrettyFormatter<'static>);

macro_rules! as_pretty {
    ($($method:ident($($first:ident)?),)*) => {$(
        fn $method<W: ?Sized + Write>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.0.$method(out $(, $first)?)
        }
    )*};
}

impl serde_json::ser::Formatter for JsonStyle {
    as_pretty! {
        begin_array(), end_array(), begin_array_value(first), end_array_value(),
        begin_object(), end_object(), begin_object_key(first), begin_object_value(), end_object_value(),
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if printable(fragment) == fragment {
            return out.write_all(fragment.as_bytes());
        }
        fragment.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))
    }
}

/// One row for each of `records`, which are those of the JSON, so that the two formats cannot disagree.
///
/// A column is its heading and the path to its field, such as `("moved", "movement/moved")`. A list of names is joined
/// by commas.
pub fn csv<T: Serialize>(
    out: &mut dyn Write,
    columns: &[(&str, &str)],
    records: impl IntoIterator<Item = T>,
) -> Result {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|(heading, _)| heading))?;
    for record in records {
        let record = serde_json::to_value(record)?;
        for (_, path) in columns {
            writer.write_field(&*csv_cell(field(&record, path)?))?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.flush()?)
}

/// Columns that are headed by their fields' own names.
pub fn columns<const N: usize>(fields: [&str; N]) -> [(&str, &str); N] {
    fields.map(|field| (field, field))
}

/// Every field of a part that is null is null too.
fn field<'a>(record: &'a Value, path: &str) -> Result<&'a Value> {
    path.split('/').try_fold(record, |part, name| match part {
        Value::Null => Ok(part),
        _ => part.get(name).ok_or_else(|| format!("a record has no field {path}").into()),
    })
}

fn csv_cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => csv_text(text),
        Value::Array(names) => {
            csv_text(&names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(",")).into_owned().into()
        }
        other => other.to_string().into(),
    }
}

/// Text for a CSV cell, which no spreadsheet will take for a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}
