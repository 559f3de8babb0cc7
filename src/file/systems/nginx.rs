//! One upstream of an nginx configuration.

use super::listing::Listing;
use crate::{
    file::{Result, Text},
    scenario::{Node, Scenario, Strategy, limits},
};

/// A directive's words, as slices of the text, and the `;`, `{` or `}` that ends it.
struct Statement<'a> {
    words: Vec<&'a str>,
    end: &'a str,
}

/// The statements of a text, up to its end or a quote that is never closed.
#[derive(Clone)]
struct Statements<'a>(&'a str);

impl<'a> Statements<'a> {
    fn token(&mut self) -> Option<&'a str> {
        self.0 = self.0.trim_start();
        while self.0.starts_with('#') {
            self.0 = self.0.split_once('\n')?.1.trim_start();
        }
        let first = self.0.chars().next()?;
        let (mut previous, mut in_variable) = (' ', false);
        let mut ends_word = |c: char| {
            let before = previous;
            previous = if before == '\\' { ' ' } else { c };
            in_variable = (in_variable && before != '}') || (before == '$' && c == '{');
            match first {
                _ if before == '\\' => false,
                '"' | '\'' => c == first,
                _ => c.is_whitespace() || c == ';' || (c == '{' && !in_variable),
            }
        };
        let length = match first {
            ';' | '{' | '}' => 1,
            '"' | '\'' => self.0[1..].find(&mut ends_word)? + 2,
            _ => self.0.find(&mut ends_word).unwrap_or(self.0.len()),
        };
        let (token, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(token)
    }

    /// Lua has its own quotes and comments, so only its braces are followed.
    fn skip_foreign_block(&mut self) {
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        self.0 = &self.0[self.0.find(closes).unwrap_or(self.0.len())..];
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        let mut words: Vec<&str> = Vec::new();
        loop {
            match self.token()? {
                end @ (";" | "{" | "}") => {
                    if end == "{" && words.first().is_some_and(|word| word.ends_with("_by_lua_block")) {
                        self.skip_foreign_block();
                    }
                    return Some(Statement { words, end });
                }
                word if words.len() < 64 => words.push(word.trim_matches(['"', '\''])),
                _ => {}
            }
        }
    }
}

pub(super) fn read(text: &Text, pool: Option<&str>) -> Result<Scenario> {
    let mut statements = Statements(&text.content);
    let (mut upstreams, mut include) = (Vec::new(), None);
    while let Some(Statement { words, end }) = statements.next() {
        match (&words[..], end) {
            // `nginx -T` may have remarks of its own in front.
            (&[.., "upstream", name], "{") => upstreams.push((name, (name, statements.clone()))),
            (&[word @ "include", file], _) if !file.ends_with("mime.types") => include = include.or(Some(word)),
            _ => {}
        }
    }
    if statements.0.starts_with(['"', '\'']) {
        return Err(text.fault_in(statements.0, "this quote is never closed"));
    }
    if let Some(include) = include.filter(|_| upstreams.is_empty()) {
        return Err(text.not_modelled(include, "include", "it may hide the upstream; give the output of nginx -T"));
    }
    let (name, (heading, body)) = text.choose_pool(upstreams, pool, "upstream")?;
    let listing = servers(text, heading, body)?;
    listing.finish(|defaults| Scenario {
        title: format!("nginx upstream {name}"),
        strategy: Strategy::Nginx,
        ..defaults
    })
}

fn servers<'a>(text: &'a Text, heading: &str, body: Statements<'a>) -> Result<Listing<'a>> {
    let (mut listing, mut is_consistent) = (Listing::new(text), false);
    for Statement { words, end } in body {
        match (&words[..], end) {
            ([], "}") if is_consistent => return Ok(listing),
            ([], "}") => {
                return Err(text.not_modelled(heading, "round robin", "this upstream has no 'hash … consistent'"));
            }
            ([.., last], "}") => return Err(text.fault_in(last, "expected a ; after this")),
            ([first, ..], _) if first.starts_with("balancer_by_lua") => {
                return Err(text.not_modelled(first, first, "it picks servers itself"));
            }
            (_, "{") => return Err(text.not_modelled(end, "template", "it may hide servers; give the rendered file")),
            (["hash", _, "consistent"], _) => is_consistent = true,
            ([hash @ "hash", ..], _) => {
                return Err(text.not_modelled(hash, "hash", "without 'consistent' it is a form of modulo"));
            }
            (["server", address, parameters @ ..], _) => {
                server(text, listing.add(address)?, address, parameters)?;
            }
            ([setting @ ("include" | "state"), ..], _) => {
                return Err(text.not_modelled(setting, setting, "it hides servers; write them into the upstream"));
            }
            ([setting, rest @ ..], _) => {
                let is_harmless = ["zone", "queue", "ntlm"].contains(setting)
                    || ["keepalive", "resolver", "check"].iter().any(|start| setting.starts_with(start));
                if !is_harmless {
                    return Err(text.not_modelled(setting, setting, "only 'hash … consistent' is"));
                }
                if let Some(swallowed) = rest.iter().find(|word| **word == "server") {
                    return Err(text.fault_in(swallowed, "expected a ; before this"));
                }
            }
            _ => {}
        }
    }
    Err(text.fault_in(heading, "this upstream is never closed"))
}

fn server(text: &Text, node: &mut Node, address: &str, parameters: &[&str]) -> Result<()> {
    if address.contains(['$', '<']) {
        return Err(text.not_modelled(address, "template", "the address is what gets hashed; give the rendered file"));
    }
    for parameter in parameters {
        match parameter.split_once('=').unwrap_or((parameter, "")) {
            ("weight", weight) if !weight.is_empty() => {
                node.weight = text.weight(weight, 1..=limits::DECIMAL as u32)?;
            }
            ("down", _) => node.down = true,
            ("max_fails" | "fail_timeout" | "max_conns" | "slow_start", _) => {}
            (name @ ("backup" | "resolve" | "service" | "drain" | "route"), _) => {
                return Err(text.not_modelled(parameter, name, "it changes which servers take keys"));
            }
            _ => {
                return Err(text
                    .fault_in(parameter, format_args!("'{parameter}' is no parameter of a server; is a ; missing?")));
            }
        }
    }
    Ok(())
}
