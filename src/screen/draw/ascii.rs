//! Stand-ins for the glyphs that we draw, for fonts that lack them. Users' own letters stay as they are.

/// One cell for one cell, so that nothing shifts.
pub fn stand_in(glyph: char) -> Option<char> {
    Some(match glyph {
        '█' | '▉' | '▊' | '▋' | '▌' | '▄' | '▅' | '▆' | '▇' | '▀' | '▓' => '#',
        '▍' | '▎' | '▏' => ' ',
        '▁' | '▂' | '▃' => '_',

        '░' | '·' | '\u{2801}'..='\u{28ff}' => '.',
        '─' | '–' | '╌' => '-',
        '│' | '┊' | '╵' => '|',
        '┃' => '!',
        '→' | '›' => '>',
        '←' => '<',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '×' | '✗' => 'x',
        '÷' => '/',
        '…' => '~',
        '◆' => '@',
        '◇' | '✓' | '▒' => '+',
        '●' | '•' => 'o',
        '◉' => 'O',
        '○' => '?',
        '★' => '*',
        _ => return None,
    })
}
