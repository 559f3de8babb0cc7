//! `ringlab locate`: each key's nodes, or each request's where a key file repeats keys.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{
    Result,
    args::{Format, LocateArgs},
    output::{self, csv_text},
};
use crate::{
    analysis::{Lab, Lookup, Query},
    scenario::{NodeIndex, Scenario, printable},
};

pub fn run(args: &LocateArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let scenario = args.scene.play(lab)?.1.scenario().clone();
    let raw = |holders: &[NodeIndex]| -> Vec<&str> {
        holders.iter().map(|node| scenario.nodes[node.get()].name.as_str()).collect()
    };
    match args.format {
        Format::Text => {
            let names: Vec<Cow<str>> = scenario.nodes.iter().map(|node| printable(node.name.as_str())).collect();
            let mut line = String::new();
            each_line(&scenario, &args.find, lab, |key, holders| {
                line.clear();
                line.push_str(&printable(key));
                for (copy, node) in holders.iter().enumerate() {
                    line.extend([if copy == 0 { "\t" } else { "," }, &names[node.get()]]);
                }
                line.push_str(if holders.is_empty() { "\t-\n" } else { "\n" });
                out.write_all(line.as_bytes())
            })
        }
        Format::Csv => {
            let mut writer = csv::Writer::from_writer(out);
            writer.write_record(["key", "nodes"])?;
            each_line(&scenario, &args.find, lab, |key, holders| {
                Ok(writer.write_record([csv_text(key).as_bytes(), csv_text(&raw(holders).join(",")).as_bytes()])?)
            })?;
            Ok(writer.flush()?)
        }
        Format::Json => {
            #[derive(serde::Serialize)]
            struct Located<'a> {
                key: &'a str,
                nodes: Vec<&'a str>,
            }
            let mut opening = "[\n";
            each_line(&scenario, &args.find, lab, |key, holders| {
                out.write_all(std::mem::replace(&mut opening, ",\n").as_bytes())?;
                output::json_item(out, &Located { key, nodes: raw(holders) })
            })?;
            Ok(writeln!(out, "{}]", if opening == ",\n" { "\n" } else { "[" })?)
        }
    }
}

/// Calls `write` with each of `queries`, or else each line's key, and its nodes, of which an unplaced key has none.
fn each_line(
    scenario: &std::sync::Arc<Scenario>,
    queries: &[Query],
    lab: &mut Lab,
    mut write: impl FnMut(&str, &[NodeIndex]) -> io::Result<()>,
) -> Result {
    if !queries.is_empty() {
        return queries
            .iter()
            .try_for_each(|query| Ok(write(&query.as_typed(), &Lookup::of(query, scenario, lab)?.holders)?));
    }
    let mut written = Ok(());
    lab.locate(scenario, |key, holders| {
        if written.is_ok() {
            written = write(key, holders);
        }
    })?;
    Ok(written?)
}
