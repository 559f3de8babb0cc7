//! That pictures and their motion tell the truth.

use std::collections::BTreeMap;

use ratatui::layout::{Position, Rect, Size};
use ringlab::{
    internal::{Background, Canvas, Protocol, Theme},
    scenario::Strategy,
};
use termprofile::TermProfile;

use crate::common::{Driver, assert_has, assert_near, column, number, refusal, report, run};

/// The columns of a 120-column screen that the picture has.
fn picture(screen: &str) -> Vec<String> {
    screen.lines().skip(3).take(29).map(|line| line.chars().take(73).collect()).collect()
}

/// The column and row of the last `text` in a picture.
fn find(picture: &[String], text: &str) -> (usize, usize) {
    let found =
        picture.iter().enumerate().rev().find_map(|(row, line)| Some((line[..line.find(text)?].chars().count(), row)));
    found.unwrap_or_else(|| panic!("no '{text}' in:\n{}", picture.join("\n")))
}

#[test]
fn a_named_key_is_in_its_givers_bin_at_the_start_and_its_takers_at_the_end() {
    // D3 is at 400, and 400 mod 3 is 1, while 400 mod 4 is 0.
    let bin_at = |moment: f64| {
        let picture = picture(&run(&format!("render textbook-modulo --do add --at {moment}")));
        let (key, row) = find(&picture, "D3");
        let nearest = (1..=4).min_by_key(|node| find(&picture, &format!("Node{node}")).0.abs_diff(key + 4));
        (nearest.unwrap(), find(&picture, "Node1").1 - row)
    };
    let [start, middle, end] = [0.0, 0.55, 1.0].map(bin_at);
    assert_eq!((start.0, end.0), (2, 1));
    assert!(middle.1 > start.1, "it flies over the bins");
}

#[test]
fn on_a_ring_a_named_key_travels_from_one_node_towards_the_other() {
    let travelling = |moment: f64| {
        let picture = picture(&run(&format!("render textbook-ring --do 'remove Node2' --at {moment}")));
        // Its own place on the ring has its position beside it; the traveller has not.
        let travellers: Vec<String> = picture.iter().map(|line| line.replace("D4 500", "      ")).collect();
        let (key, taker) = (find(&travellers, "D4"), find(&picture, "Node3"));
        key.1.abs_diff(taker.1)
    };
    assert!(travelling(0.3) > travelling(0.45) && travelling(0.45) > travelling(0.55));
}

#[test]
fn counts_follow_the_motion_from_before_to_after() {
    let [before, after] = ["start", "start --do add"].map(|scene| column(&report(scene), "keys")[2]);
    let cedar_at = |moment: f64| -> f64 {
        let screen = run(&format!("render start --do add --at {moment}"));
        let line = screen.lines().find(|line| line.contains("C cedar ")).unwrap();
        line.split_whitespace().rev().nth(1).unwrap().parse().unwrap()
    };
    assert_near(cedar_at(0.0), before, 0.0);
    assert!(after < cedar_at(0.6) && cedar_at(0.6) < before);
    assert_near(cedar_at(1.0), after, 0.0);
    assert_has(&refusal("render --at 2"), "from 0");
}

#[test]
fn the_dots_in_the_bins_are_the_keys_and_carry_their_givers_letters() {
    let scene = "start --strategy jump --keys 200 --do add";
    let screen = run(&format!("render {scene}"));
    assert_has(&screen, "a dot is 1 key");
    let picture = picture(&screen);
    let (fir, floor) = find(&picture, "fir");
    let mut letters = BTreeMap::new();
    for letter in picture[11..floor].iter().flat_map(|line| line.chars().skip(fir - 5)).filter(char::is_ascii_uppercase)
    {
        *letters.entry(letter).or_insert(0.0) += 1.0;
    }
    let flows = report(scene)["movement"]["flows"].as_array().unwrap().clone();
    let initial = |name: &str| name.chars().next().unwrap().to_ascii_uppercase();
    assert_eq!(
        letters,
        flows.iter().map(|flow| (initial(flow["from"].as_str().unwrap()), number(&flow["keys"]))).collect()
    );
}

#[test]
fn each_method_has_a_picture_of_its_own() {
    for (options, words) in [
        ("start --strategy modulo --do add", "Of every 30 positions, 5 kept their node."),
        ("--strategy modulo --nodes 20 --do add", "Of every 420 positions, 20 kept their node."),
        ("start --strategy maglev", "; mod 65,537"),
        ("start --strategy rendezvous --do add", " won"),
        ("start --strategy jump --do add", "this hop used to leave"),
        ("start --strategy multi-probe", "closest behind a node wins"),
        ("textbook-bounded", "●●● full"),
        ("textbook-bounded", "D3 spilled"),
        ("start --do 'fail cedar'", "requests, not data"),
        ("cascade --do 'cascade alder'", "breaks at 1.5×"),
        ("three-zones --find user:42", "zone has one"),
        ("three-zones --do 'fail-zone east'", "east is dark"),
        ("redis-cluster", "0-5460"),
        ("--nodes 200 --do add", "more nodes"),
    ] {
        assert_has(&run(&format!("render {options}")), words);
    }
}

#[test]
fn lost_keys_stay_where_they_were_and_never_travel() {
    for strategy in ["ring", "modulo", "vnodes"] {
        let crosses = |moment: f64| {
            let screen = run(&format!("render start --strategy {strategy} --do 'fail cedar' --at {moment}"));
            let marks = |(row, line): (usize, &String)| {
                line.chars().enumerate().filter(|(_, c)| *c == '×').map(|(at, _)| (row, at)).collect::<Vec<_>>()
            };
            picture(&screen)[..27].iter().enumerate().flat_map(marks).collect::<Vec<_>>()
        };
        assert!(crosses(0.0).is_empty() && crosses(1.0).len() > 10, "{strategy}");
        assert!(crosses(0.5).iter().all(|cross| crosses(1.0).contains(cross)), "{strategy}");
    }
}

#[test]
fn stepping_places_the_textbooks_keys_one_at_a_time() {
    let mut driver = Driver::open("textbook-bounded", (120, 36));
    assert_has(&driver.press("."), "D0 goes to Node1.");
    assert_has(&driver.screen(), "Node1 400 ●○○");
    assert_has(&driver.press("..."), "D3 meets Node1, which is full, and walks on to Node2.");
    assert_has(&driver.press(","), "D2 goes to Node1.");
    assert!(!driver.press("⎋").contains("Step "));
}

#[test]
fn stepping_moves_named_keys_one_by_one_and_holds_a_cascade_at_each_round() {
    let mut driver = Driver::open("textbook-ring", (120, 36));
    assert_has(&driver.press("↓d."), "Before the edit.");
    assert_has(&driver.press(".."), "D4 goes from Node2 to Node3.");
    assert_has(&driver.press("."), "D5 goes from Node2 to Node3.");
    assert!(!driver.press(".").contains("Step "));

    let mut driver = Driver::open("cascade", (120, 36));
    assert_has(&driver.press("c.."), "Round 2: birch");
    assert_has(&driver.wait(5000), "Round 2: birch");
    assert!(!driver.explorer.workspace.playback.is_playing());
}

#[test]
fn plus_on_a_plain_ring_grows_the_node_in_one_step_of_undo() {
    let mut driver = Driver::open("start", (120, 36));
    let start = driver.explorer.scenario().clone();
    assert_has(&driver.screen(), "+ - weight");
    assert_has(&driver.press("+"), "a virtual node");
    assert_has(&driver.screen(), "alder took");
    let grown = driver.explorer.scenario().clone();
    assert_eq!((grown.strategy, grown.vnodes), (Strategy::Vnodes, 1));
    driver.press("u");
    assert_eq!(*driver.explorer.scenario(), start);
    driver.press("U");
    assert_eq!(*driver.explorer.scenario(), grown);
}

#[test]
fn the_opening_scene_is_typical_and_ranks_vnodes_above_the_ring() {
    for edit in ["", "--do add"] {
        let [ring, vnodes] = ["ring", "vnodes"].map(|strategy| report(&format!("start --strategy {strategy} {edit}")));
        assert!(number(&vnodes["peak"]) < number(&ring["peak"]));
        assert_eq!(ring["findings"].as_array().unwrap().len(), 0);
    }
}

#[test]
fn the_side_panel_has_the_present_strategy_and_is_absent_for_a_real_system() {
    assert_eq!(run("render start --strategy maglev").matches("maglev").count(), 2);
    assert!(!run("render redis-cluster").contains("other strategies"));
}

#[test]
fn in_pixels_the_band_has_each_owners_colour_over_its_share_of_the_ring() {
    let mut driver = Driver::open("textbook-ring", (120, 36));
    driver.window.theme = Theme::new(Background::DARK, TermProfile::TrueColor, false);
    driver.window.is_fine = true;
    let (frame, cell) = (driver.window.draw(&driver.explorer), Size::new(10, 20));
    let canvas = Canvas {
        protocol: Protocol::Iterm2,
        cell,
        colours: driver.window.theme.colours(),
        // The bars that follow it have the same colours.
        drawings: frame.drawings[..1].to_vec(),
        words: Vec::new(),
        is_moving: false,
    };
    let image = canvas.encode(None).unwrap();
    assert!(Rect::new(0, 0, 120, 35).contains(Position::new(image.area.right(), image.area.bottom() - 1)));
    let png = base64::Engine::decode(
        &base64::engine::general_purpose::STANDARD,
        image.escape.rsplit(':').next().unwrap().trim_end_matches('\x07'),
    );
    let mut reader = png::Decoder::new(std::io::Cursor::new(png.unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let counts = ["1 Node1 ", "2 Node2 ", "3 Node3 "].map(|row| {
        let ratatui::style::Color::Rgb(red, green, blue) = frame.cells[driver.find(row)].fg else { panic!("{row}") };
        pixels.chunks(4).filter(|pixel| *pixel == [red, green, blue, 255]).count() as f64
    });
    // The nodes stand at 400, 600 and 900 of 1,000.
    for (count, share) in counts.into_iter().zip([0.5, 0.2, 0.3]) {
        assert_near(count / counts.iter().sum::<f64>(), share, 0.04);
    }
}

#[test]
fn an_animation_is_one_small_file_that_starts_on_its_first_frame() {
    let svg = run("render start --do add --animate --bare --strategies ring,modulo");
    assert!(svg.len() < 400_000 && !svg.contains("href") && !svg.contains("Explore"));
    let first_frame: String =
        svg.split("<g").skip(1).filter(|group| !group.split('>').next().unwrap().contains("hidden")).collect();
    assert!(first_frame.contains("alder") && !first_frame.contains("fir") && svg.contains("added fir"));
    assert_has(&refusal("render start --animate"), "--do add");
}

#[test]
fn every_strategy_draws_any_cluster_on_either_surface_at_any_size() {
    let scenes = [
        "--nodes 3 --keys 7 --do add",
        "--nodes 1 --keys 0 --do 'fail node-1'",
        "--nodes 200 --keys 2k --skew 1 --do 'fail node-7' --zoom 1",
        "--nodes 9 --zones 3 --replicas 3 --keys 300 --do 'fail-zone zone-1' --find x",
    ];
    for (strategy, scene) in Strategy::ALL.iter().flat_map(|strategy| scenes.map(|scene| (strategy, scene))) {
        for (size, view) in [("60x18", "explore"), ("80x24", "flows"), ("200x55", "explore")] {
            for format in ["text", "svg"] {
                let options = format!("--strategy {strategy} {scene} --size {size} --view {view} --at 0.6");
                let picture = run(&format!("render {options} --format {format}"));
                assert!(!picture.contains("NaN") && !picture.contains("inf "), "{options}");
            }
        }
    }
}

#[test]
fn a_bar_at_exactly_its_fair_share_ends_on_the_mark() {
    // Weights 1, 2, 3 and 1 over seven keys: each node holds just its share.
    let mut driver = Driver::open("textbook-vnodes", (120, 36));
    driver.window.theme = Theme::new(Background::DARK, TermProfile::TrueColor, false);
    let screen = driver.press("a");
    let bars: Vec<&str> = screen
        .lines()
        .filter(|line| {
            line.chars().skip(73).collect::<String>().contains(" Node")
                && (line.contains("▆│ ") || line.contains("▆│⣶"))
        })
        .collect();
    assert_eq!(bars.len(), 4, "{screen}");
}

/// The blocks of the bar in the line that has `label`, from there on.
fn blocks_after(screen: &str, label: &str) -> usize {
    screen.lines().find_map(|line| line.split_once(label)).unwrap_or_else(|| panic!("{screen}")).1.matches('▆').count()
}

#[test]
fn what_moved_is_on_the_scale_of_the_loads_or_says_that_it_is_not() {
    // All that the new node holds came from one giver, so the two bars are of one amount.
    let screen = Driver::open("start", (120, 36)).press("a");
    assert!(blocks_after(&screen, "F fir ") > 3, "{screen}");
    assert_eq!(blocks_after(&screen, "F fir "), blocks_after(screen.split_once("Moved ─").unwrap().1, "cedar   "));
    assert_has(&Driver::open("large-fleet", (120, 36)).press("a"), "Moved, own scale");
}

#[test]
fn a_node_that_broke_in_a_cascade_shows_its_own_requests_and_those_that_it_was_handed() {
    let calm = report("cascade");
    let requests = |node: usize| calm["nodes"][node]["requests"].as_u64().unwrap();
    let screen = Driver::open("cascade", (120, 36)).press("c..");
    assert_has(&screen, &format!("broke at {}", requests(0) + requests(1)));
}

#[test]
fn in_cells_every_ribbon_reaches_the_taker_in_its_givers_colour() {
    for size in [(80, 24), (120, 36), (200, 55)] {
        let mut driver = Driver::open("start", size);
        driver.window.theme = Theme::new(Background::Unknown, TermProfile::TrueColor, false);
        driver.press("4a⇥⇥");
        let cells = driver.window.draw(&driver.explorer).cells;
        // The label, a space, the taker's own bar and its funnel come after the ribbons' ends.
        let inlet = driver.find("fir 206").0 - 8;
        let arrivals: Vec<_> = (0..size.1).map(|y| cells[(inlet, y)].fg).collect();
        for giver in ["alder 260", "birch 246", "cedar 216", "dogwood 215", "elm 263"] {
            assert!(arrivals.contains(&cells[driver.find(giver)].fg), "{giver} at {size:?}");
        }
    }
}
