//! What screens look like: snapshots, colours, and pictures.

use ratatui::style::{Color, Modifier};
use ringlab::internal::{self, Background, Theme, presets};
use termprofile::TermProfile;
use unicode_width::UnicodeWidthStr;

use crate::common::{Driver, assert_has, run};

#[test]
fn snapshots() {
    let screens = [
        ("opening", "start", (80, 24), ""),
        ("added", "start", (120, 36), "a"),
        ("textbook-modulo", "textbook-modulo", (80, 24), "a"),
        ("textbook-bounded", "textbook-bounded", (120, 36), "/D3⏎"),
        ("textbook-vnodes", "textbook-vnodes", (120, 36), ""),
        ("zoom", "start", (80, 24), "4azzz"),
        ("compare", "textbook-ring", (80, 24), "↓d⇥"),
        ("flows", "textbook-modulo", (80, 24), "a⇥⇥"),
        ("sweep", "start", (80, 24), ":keys 5k⏎⇥⇥⇥x"),
        ("question", "tour", (80, 24), "     "),
        ("help", "start", (80, 24), "?"),
        ("strategies", "start", (80, 24), "s"),
    ];
    for (name, preset, size, keys) in screens {
        insta::assert_snapshot!(name, Driver::open(preset, size).press(keys));
    }
}

#[test]
fn every_node_of_a_small_ring_has_its_whole_name_beside_the_ring() {
    for seed in 0..20 {
        let screen = run(&format!("render --nodes 8 --strategy ring --seed {seed} --size 160x45"));
        let ring: Vec<String> = screen.lines().skip(3).take(38).map(|line| line.chars().take(95).collect()).collect();
        for node in 1..=8 {
            assert_eq!(ring.join("\n").matches(&format!("node-{node}")).count(), 1, "{screen}");
        }
    }
}

#[test]
fn wide_and_combining_characters_line_up() {
    for (command, marker) in [("render", '│'), ("report", '│')] {
        let output = run(&format!("{command} --strategy modulo --nodes 東京タワー,cafe\u{301},plain"));
        let rows = output
            .lines()
            .filter(|line| line.contains('▆') && ["東", "caf", "pla"].iter().any(|name| line.contains(name)));
        let columns: Vec<usize> = rows.map(|line| line[..line.rfind(marker).unwrap()].width()).collect();
        assert_eq!(columns, [columns[0]; 3], "{output}");
    }
}

#[test]
fn ascii_screens_are_all_ascii() {
    for name in presets::names().filter(|name| !["large-fleet", "tour-zh"].contains(name)) {
        let options = if name.starts_with("lesson") { "--step 2" } else { "--do add --keys 300 --find x --zoom 1" };
        for view in ["explore", "compare", "flows"] {
            let screen = run(&format!("render {name} --ascii --view {view} {options}"));
            assert!(screen.is_ascii(), "{screen}");
        }
    }
    let mut driver = Driver::open("start", (120, 60));
    driver.window.theme = Theme::new(Background::DARK, TermProfile::TrueColor, true);
    for keys in ["?", "⎋s", "⎋o", "⎋:", "⎋a⇥⇥↑⏎", "⇥"] {
        assert!(driver.press(keys).is_ascii(), "{}", driver.screen());
    }
}

#[test]
fn each_depth_of_colour_uses_only_what_it_has() {
    let mut driver = Driver::open("start", (120, 36));
    for keys in ["a", "4a", "⇥", "⇥", "⇥"] {
        driver.press(keys);
        for depth in [TermProfile::NoColor, TermProfile::Ansi16, TermProfile::Ansi256] {
            driver.window.theme = Theme::new(Background::LIGHT, depth, false);
            let is_allowed = |colour: Color| match colour {
                Color::Reset => true,
                Color::Rgb(..) => false,
                Color::Indexed(_) => depth == TermProfile::Ansi256,
                _ => depth != TermProfile::NoColor,
            };
            assert!(driver.frame().content.iter().all(|cell| is_allowed(cell.fg) && is_allowed(cell.bg)), "{depth:?}");
        }
    }
}

#[test]
fn the_selection_shows_without_colour() {
    let mut driver = Driver::open("start", (120, 36));
    driver.press("↓");
    let (x, y) = driver.find("›B birch");
    assert!(driver.frame()[(x + 3, y)].modifier.contains(Modifier::REVERSED));
}

#[test]
fn a_node_keeps_its_colour_and_stands_out_among_many_points() {
    let mut driver = Driver::open("four-nodes-100gb", (120, 36));
    driver.window.theme = Theme::new(Background::DARK, TermProfile::TrueColor, false);
    let colour = |driver: &Driver, row: &str| driver.frame()[driver.find(row)].fg;
    let (cedar, dogwood) = (colour(&driver, "C cedar  "), colour(&driver, "D dogwood "));
    driver.press("d↓");
    assert_eq!(colour(&driver, "C cedar  "), cedar);
    let frame = driver.frame();
    let on_band = |colour| {
        frame.area.positions().filter(|&at| at.x < 70 && frame[at].symbol() == "█" && frame[at].fg == colour).count()
    };
    assert!(on_band(cedar) > 5 && on_band(dogwood) == 0);
}

#[test]
fn too_small_a_window_says_what_it_needs() {
    assert_has(&run("render --size 50x10"), "needs 60x18");
}

#[test]
fn ansi_shows_the_same_text_as_the_screen() {
    let mut driver = Driver::open("start", (100, 30));
    driver.window.theme = Theme::new(Background::DARK, TermProfile::TrueColor, false);
    driver.press(":add 東京⏎");
    let mut terminal = vt100::Parser::new(31.try_into().unwrap(), 100.try_into().unwrap(), 0);
    terminal.process(internal::ansi(&driver.frame()).replace('\n', "\r\n").as_bytes());
    assert!(terminal.screen().rows(0, 100).map(|row| row.trim_end().to_owned()).take(30).eq(driver.screen().lines()));
}

#[test]
fn an_svg_draws_blocks_and_dots_as_shapes() {
    for options in
        ["--do add", "--view sweep", "--view compare", "--do add --find x --zoom 2 --skew 1 --strategy bounded"]
    {
        let svg = run(&format!("render start --format svg {options}"));
        assert!(
            !svg.contains(|c| ('\u{2500}'..='\u{25ff}').contains(&c) || ('\u{2800}'..='\u{28ff}').contains(&c)),
            "{options}"
        );
        assert!(svg.contains("<path") && !svg.contains("href"));
    }
}

#[test]
fn names_that_are_cut_still_differ_and_every_view_has_its_tab() {
    let screen = run("render memcached-pool --size 80x24 --do add");
    for host in 1..=6 {
        assert_has(&screen, &format!("{host} 10.0.1.{host}…"));
    }
    assert_has(screen.lines().next().unwrap(), "Explore  Compare  Flows  Sweep");
}

#[test]
fn the_headline_names_the_node_even_when_its_name_is_long() {
    assert_has(&run("render memcached-pool --size 80x24 --do add"), "added 10.0.1.6");
    assert_has(&run("render redis-cluster --do 'fail 10.0.0.1:6379'"), "failed 10.0.0.1:6379");
}

#[test]
fn a_small_ring_without_arcs_shows_each_of_a_few_keys() {
    let screen = run("render textbook-modulo --view compare --strategies modulo --format ansi");
    assert_eq!(screen.matches('●').count(), 7);
}

#[test]
fn the_two_sides_of_flows_never_run_into_each_other() {
    for size in ["60x22", "72x22", "80x22"] {
        let screen = run(&format!("render --nodes 6 --keys 5M --do 'remove node-2' --view flows --size {size}"));
        let heading = screen.lines().find(|line| line.contains("after") || line.contains("from ↓"));
        assert!(heading.is_some_and(|line| line.contains("before ") || line.contains("from ↓")), "{screen}");
    }
    assert_has(&run("render --nodes A,B,C --keys 2k --do 'replicas 2' --size 80x24"), "new copy");
}
