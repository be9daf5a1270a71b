//! Turns frames of pixels into a looping GIF, in the theme's colours.

use plot::{Colour, Theme};

/// How many tints of each colour stand between it and the background, for smooth edges.
const TINTS: u16 = 14;
/// The palette index that lets the frame before show through.
const UNCHANGED: u8 = 255;
/// Colours that agree in this many bits of each channel share a palette entry.
const BITS: u32 = 6;

type Rgb = [u8; 3];

pub struct Film {
    encoder: gif::Encoder<Vec<u8>>,
    width: usize,
    palette: Vec<Rgb>,
    /// Palette indices by colour, found as they are first needed.
    nearest: Vec<u8>,
    previous: Vec<u8>,
}

fn mix(from: Rgb, to: Rgb, share: u16) -> Rgb {
    [0, 1, 2].map(|i| ((u16::from(from[i]) * (TINTS - share) + u16::from(to[i]) * share) / TINTS) as u8)
}

/// The background, the tints of every colour, and each pair of colours half and half, for where lines cross.
fn palette(theme: &Theme) -> Vec<Rgb> {
    let background = theme.colours[Colour::Raised as usize];
    let mut palette = vec![background];
    for (index, &colour) in theme.colours.iter().enumerate() {
        palette.extend((1..=TINTS).map(|share| mix(background, colour, share)));
        palette.extend(theme.colours[..index].iter().map(|&other| mix(other, colour, TINTS / 2)));
    }
    palette.resize(usize::from(UNCHANGED), background);
    palette
}

impl Film {
    pub fn new([width, height]: [u16; 2], theme: &Theme) -> Option<Self> {
        let palette = palette(theme);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, palette.as_flattened()).ok()?;
        encoder.set_repeat(gif::Repeat::Infinite).ok()?;
        let nearest = vec![UNCHANGED; 1 << (3 * BITS)];
        Some(Self { encoder, width: width.into(), palette, nearest, previous: Vec::new() })
    }

    fn index(&mut self, pixel: &[u8]) -> u8 {
        let key = pixel[..3].iter().fold(0, |key, &part| key << BITS | usize::from(part >> (8 - BITS)));
        if self.nearest[key] == UNCHANGED {
            let gap =
                |colour: &Rgb| (0..3).map(|i| u32::from(colour[i].abs_diff(pixel[i])).pow(2)).sum::<u32>();
            let best = self.palette.iter().enumerate().min_by_key(|(_, colour)| gap(colour));
            self.nearest[key] = best.map_or(0, |(index, _)| index as u8);
        }
        self.nearest[key]
    }

    /// Adds opaque RGBA pixels, to be shown for some hundredths of a second. Only what has changed is stored.
    pub fn add(&mut self, pixels: Vec<u8>, hundredths: u16) -> Option<()> {
        let (previous, stride) = (std::mem::take(&mut self.previous), 4 * self.width);
        let row = |row: usize| row * stride..(row + 1) * stride;
        let mut changed = (0..pixels.len() / stride).filter(|&y| previous.get(row(y)) != pixels.get(row(y)));
        let top = changed.next().unwrap_or(0);
        let bottom = changed.next_back().unwrap_or(top);
        let mut indices = Vec::with_capacity((bottom + 1 - top) * self.width);
        let band = row(top).start..row(bottom).end;
        let before = previous.get(band.clone()).unwrap_or_default().as_chunks::<4>().0;
        for (at, pixel) in pixels[band].as_chunks::<4>().0.iter().enumerate() {
            indices.push(if before.get(at) == Some(pixel) { UNCHANGED } else { self.index(pixel) });
        }
        self.previous = pixels;
        let frame = gif::Frame {
            delay: hundredths,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: top as u16,
            width: self.width as u16,
            height: (bottom + 1 - top) as u16,
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).ok()
    }

    pub fn finish(self) -> Option<Vec<u8>> {
        self.encoder.into_inner().ok()
    }
}
