//! Stand-ins for the glyphs that we draw, for fonts that lack them. Users' own letters stay as they are.

use ratatui::buffer::Buffer;

pub fn replace_glyphs(cells: &mut Buffer) {
    for cell in &mut cells.content {
        if let Some(plain) = cell.symbol().chars().next().and_then(stand_in) {
            cell.set_char(plain);
        }
    }
}

/// One cell for one cell, so that nothing shifts.
fn stand_in(glyph: char) -> Option<char> {
    Some(match glyph {
        '█' | '▉' | '▊' | '▋' | '▌' | '▄' | '▅' | '▆' | '▇' | '▀' | '▓' | '▖'..='▟' | '▐' => {
            '#'
        }
        '▍' | '▎' | '▏' => ' ',
        '▁' | '▂' | '▃' => '_',

        '░' | '·' | '∙' | '\u{2801}'..='\u{28ff}' => '.',
        '─' | '–' | '╌' => '-',
        '│' | '┊' | '╵' => '|',
        '┃' => '!',
        '→' | '›' | '►' => '>',
        '←' | '◄' => '<',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '×' | '✗' => 'x',
        '÷' => '/',
        '…' => '~',
        '◆' => '@',
        '◇' | '╭'..='╰' | '✓' | '▒' => '+',
        '●' | '•' => 'o',
        '◉' => 'O',
        '○' => '?',
        '★' => '*',
        _ => return None,
    })
}
