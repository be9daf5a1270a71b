#!/usr/bin/env python3
"""Cut the site's fonts from their npm packages and write them beside this script.

Needs npm and `pip install fonttools brotli`. Run it after adding a character below.
The results are renamed because the Open Font License reserves some of the originals' names.
"""

import io
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib import instancer

HERE = Path(__file__).parent
STIX_TEXT = "@fontsource/stix-two-text@5.3.0"
STIX_MATH = "@fontsource/stix-two-math@5.3.0"
SANS = "source-sans@3.52.0"
MONO = "source-code-pro@2.42.0"


def span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


ASCII = span(0x20, 0x7E) + "\u00a0"
PUNCTUATION = "‘’“”–—…·•°±×÷−′″§©£\u2009\u202f"
ACCENTED = "àáâäçèéêëíîïñóôöøúüßÉÖ"
GREEK = span(0x3B1, 0x3C9) + "ΓΔΘΛΞΠΣΦΨΩ"
SCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₊₋"
RELATIONS = "≤≥≠≈∞√∂←→↑↓"
TEXT = ASCII + PUNCTUATION + ACCENTED + "½¼¾²³"
FIGURES = TEXT + GREEK + SCRIPTS + RELATIONS
MATHS = (
    ASCII
    + GREEK
    + RELATIONS
    + span(0x2080, 0x2089)  # subscript digits
    + span(0x1D434, 0x1D467)  # italic Latin
    + span(0x1D41A, 0x1D433)  # bold lower case, for vectors
    + span(0x1D7CE, 0x1D7CF)  # bold 0 and 1
    + span(0x1D6FC, 0x1D71B)  # italic Greek
    + "ℎℓℝℂℕℤ𝛤𝛥𝛩𝛬𝛷𝛺"
    + "−±∓×÷·⋅∗∘°′″‴…⋯⋮⋱∑∏∫∇∈∉⊂≡∼≃∝≪≫≔⟂⊥∥∣‖⟨⟩⌊⌋⌈⌉↦⇒⇔⟹⟺⏞⏟¯‾ˆ˙¨˜¬∧∨"
    + "\u0302\u0303\u0304\u0305\u0307\u0308\u20d7\u2009\u2061\u2062"
)


@cache
def package(name: str) -> tarfile.TarFile:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", name], cwd=folder, check=True, capture_output=True)
        return tarfile.open(fileobj=io.BytesIO(next(Path(folder).iterdir()).read_bytes()))


def read(name: str, path: str) -> bytes:
    return package(name).extractfile(f"package/{path}").read()


def cut(name: str, path: str, characters: str, features: tuple[str, ...] = ("kern", "liga")) -> TTFont:
    font = TTFont(io.BytesIO(read(name, path)), recalcTimestamp=False)
    options = subset.Options(layout_features=list(features), hinting=False, name_IDs=[0, 1, 2, 4, 6, 13, 14])
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    return font


def lower_primes(font: TTFont) -> None:
    """MathML sets a prime as a superscript, so a glyph that is already small and raised floats away."""
    scale, foot = 1.3, 70
    glyphs, names = font["glyf"], font.getBestCmap()
    outlines = {names[ord(prime)]: glyphs[names[ord(prime)]].getCoordinates(glyphs) for prime in "′″‴"}
    for name, (points, ends, flags) in outlines.items():
        glyph, points = glyphs[name], points.copy()
        points.translate((0, -glyph.yMin))
        points.scale((scale, scale * 1.15))
        points.translate((0, foot))
        points.toInt()
        glyph.coordinates, glyph.endPtsOfContours, glyph.flags = points, ends, flags
        glyph.numberOfContours = len(ends)
        glyph.removeHinting()
        glyph.recalcBounds(glyphs)
        font["hmtx"][name] = (round(font["hmtx"][name][0] * scale), glyph.xMin)


def level_scripts(font: TTFont) -> None:
    """Browsers apply to single letters the rules meant for tall boxes, which hangs yₖ lower than tₖ."""
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 0
    constants.SuperscriptBaselineDropMax.Value = 340
    # Small fractions are drawn in too, so that they fit between lines of text.
    constants.FractionNumeratorShiftUp.Value = 440
    constants.FractionDenominatorShiftDown.Value = 360


def save(font: TTFont, family: str, file: str) -> None:
    for record in font["name"].names:
        if record.nameID in (1, 4):
            record.string = family
        elif record.nameID == 6:
            record.string = f"Slopewise-{file}"
    font.flavor = "woff2"
    font.save(HERE / f"{file}.woff2")


def main() -> None:
    for file, style in [("text", "400-normal"), ("text-italic", "400-italic"), ("text-bold", "600-normal")]:
        save(cut(STIX_TEXT, f"files/stix-two-text-latin-{style}.woff2", TEXT), "Slopewise Text", file)

    maths = cut(STIX_MATH, "files/stix-two-math-latin-400-normal.woff2", MATHS)
    lower_primes(maths)
    level_scripts(maths)
    save(maths, "Slopewise Math", "math")

    # The default figures of this face are tabular, so a canvas gets them too.
    sans = cut(SANS, "VF/SourceSans3VF-Upright.ttf", FIGURES, ("kern",))
    save(instancer.instantiateVariableFont(sans, {"wght": (400, 600)}), "Slopewise Sans", "sans")
    save(cut(MONO, "TTF/SourceCodePro-Regular.ttf", FIGURES, ()), "Slopewise Mono", "mono")

    for file, name, path in [
        ("stix-two-text", STIX_TEXT, "LICENSE"),
        ("stix-two-math", STIX_MATH, "LICENSE"),
        ("source-sans", SANS, "LICENSE.md"),
        ("source-code-pro", MONO, "LICENSE.md"),
    ]:
        (HERE / f"licence-{file}.txt").write_bytes(read(name, path))


if __name__ == "__main__":
    main()
