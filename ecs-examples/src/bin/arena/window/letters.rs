//! Capitals drawn with lines, which stay sharp at any size.

use super::pen;
use macroquad::prelude::*;

/// A letter's strokes. Each pair of digits is a point on a grid 4 wide and 6 high.
fn strokes(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        ' ' => "",
        'A' => "060110304146 0343",
        'B' => "033342413000063645443303",
        'C' => "4130100105163645",
        'D' => "00304145360600",
        'E' => "40000646 0333",
        'F' => "400006 0333",
        'G' => "41301001051636454323",
        'H' => "0006 4046 0343",
        'I' => "1030 2026 1636",
        'J' => "4045361605",
        'K' => "0006 40130313 1346",
        'L' => "000646",
        'M' => "0600234046",
        'N' => "06004640",
        'O' | '0' => "103041453616050110",
        'P' => "06003041423303",
        'Q' => "103041453616050110 2446",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'V' => "002640",
        'W' => "0006234640",
        'X' => "0046 4006",
        'Y' => "002340 2326",
        'Z' => "00400646",
        '1' => "112026 1636",
        '2' => "0110304142050646",
        '3' => "01103041423313 334445361605",
        '4' => "36300444",
        '5' => "400002324345361605",
        '6' => "30100105163645443303",
        '7' => "004016",
        '8' => "13020110304142331304051636454433",
        '9' => "16364541301001021343",
        '+' => "2125 0343",
        '-' => "1333",
        '*' => "0246 4206",
        '!' => "2024 2626",
        '.' => "2626",
        _ => "01103041422324 2626",
    }
}

/// Writes `text`, `height` high, with its middle at `at.y`. An `align` of 0 starts it at `at.x`,
/// 0.5 centres it there, and 1 ends it there.
pub fn write(text: &str, at: Vec2, height: f32, align: f32, color: Color) {
    let unit = height / 6.0;
    let width = (text.chars().count() as f32 * 6.0 - 2.0) * unit;
    for (place, letter) in text.chars().enumerate() {
        let corner = at + vec2(place as f32 * 6.0 * unit - width * align, -height / 2.0);
        for stroke in strokes(letter).split(' ') {
            let point =
                |xy: &[u8]| corner + vec2((xy[0] - b'0').into(), (xy[1] - b'0').into()) * unit;
            for ends in stroke.as_bytes().windows(4).step_by(2) {
                pen::line(point(&ends[..2]), point(&ends[2..]), 1.0 + unit * 0.45, color);
            }
        }
    }
}
