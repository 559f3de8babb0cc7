//! Writing results: aligned tables, JSON and CSV.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::Result;
use crate::{
    scenario::printable,
    screen::draw::{pad_left, pad_right},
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
    let column = |column: usize| rows.iter().map(move |row| row.get(column).map_or(0, |cell| cell.width()));
    let width = |place| column(place).max().filter(|_| rows.len() < 2 || column(place).skip(1).any(|width| width > 0));
    let widths: Vec<Option<usize>> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        let cell = |(place, (cell, width)): (usize, (&String, &Option<usize>))| match aligns.get(place) {
            Some(Align::Left) => Some(pad_right(cell, (*width)?)),
            _ => Some(pad_left(cell, (*width)?)),
        };
        writeln!(
            out,
            "{}",
            row.iter().zip(&widths).enumerate().filter_map(cell).collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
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

/// `header` names the fields of `rows`, and is written even if there are none. Users' text goes in as [`CsvText`].
pub fn csv<T: Serialize>(out: &mut dyn Write, header: &[&str], rows: impl IntoIterator<Item = T>) -> Result {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(header)?;
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.flush()?)
}

/// Text for a CSV cell, which no spreadsheet will take for a formula.
pub struct CsvText<T>(pub T);

impl<T: AsRef<str>> Serialize for CsvText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let text = printable(self.0.as_ref());
        if text.trim_start().starts_with(['=', '+', '-', '@']) {
            serializer.serialize_str(&format!("'{text}"))
        } else {
            serializer.serialize_str(&text)
        }
    }
}
