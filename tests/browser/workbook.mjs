// The smallest workbooks that hold some rows, as files to choose.
import { crc32 } from "node:zlib";

/** Little-endian fields, each a value and its bytes. */
const fields = (...pairs) =>
  Buffer.from(pairs.flatMap(([value, bytes]) => Array.from({ length: bytes }, (_, at) => Math.floor(value / 256 ** at) % 256)));

/** An archive with no compression. */
export function zip(files) {
  const [entries, directory] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, data, offset] = [Buffer.from(path), Buffer.from(text), Buffer.concat(entries).length];
    const header = fields([20, 2], [0, 6], [33, 2], [crc32(data), 4], [data.length, 4], [data.length, 4], [name.length, 2], [0, 2]);
    entries.push(fields([0x04034b50, 4]), header, name, data);
    directory.push(fields([0x02014b50, 4], [20, 2]), header, fields([0, 10], [offset, 4]), name);
  }
  const [body, list, count] = [Buffer.concat(entries), Buffer.concat(directory), Object.keys(files).length];
  const end = fields([0x06054b50, 4], [0, 4], [count, 2], [count, 2], [list.length, 4], [body.length, 4], [0, 2]);
  return Buffer.concat([body, list, end]);
}

const isNumber = (cell) => typeof cell === "number";

export function xlsx(rows) {
  const cell = (value) => (isNumber(value) ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`);
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (kind, target) => `<Relationships><Relationship Id="rId1" Type="${type}/${kind}" Target="${target}"/></Relationships>`;
  const buffer = zip({
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`,
  });
  return { name: "data.xlsx", mimeType: "application/octet-stream", buffer };
}

export function ods(rows) {
  const kind = (value) => (isNumber(value) ? `"float" office:value="${value}"` : '"string"');
  const cell = (value) => `<table:table-cell office:value-type=${kind(value)}><text:p>${value}</text:p></table:table-cell>`;
  const table = rows.map((row) => `<table:table-row>${row.map(cell).join("")}</table:table-row>`).join("");
  const mimeType = "application/vnd.oasis.opendocument.spreadsheet";
  const buffer = zip({
    mimetype: mimeType,
    "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
    "content.xml": `<office:document-content><table:table table:name="Data">${table}</table:table></office:document-content>`,
  });
  return { name: "data.ods", mimeType, buffer };
}
