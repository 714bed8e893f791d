/** `rows` are digits, joined by `/`. */
export function intGrid(name: string, rows: string, fields = {}) {
  const lines = rows.split("/");
  const size = { __cWid: lines[0].length, __cHei: lines.length, __gridSize: 16 };
  return {
    __identifier: name,
    __type: "IntGrid",
    ...size,
    intGridCsv: [...lines.join("")].map(Number),
    ...fields,
  };
}

export const entities = (...entityInstances: object[]) =>
  intGrid("Things", "0", { __type: "Entities", intGridCsv: [], entityInstances });
export const entity = (name: string, x: number, fields = {}) => ({
  __identifier: name,
  px: [16 * x + 8, 16],
  __pivot: [0.5, 1],
  width: 16,
  height: 16,
  ...fields,
});
export const portal = (iid: string, to: string, x: number) =>
  entity("Teleporter", x, {
    iid,
    fieldInstances: [{ __identifier: "destination", __value: { entityIid: to } }],
  });

export function level(identifier: string, rows: string, fields = {}, ...above: object[]) {
  const ground = intGrid("Map", rows);
  return {
    identifier,
    pxWid: 16 * ground.__cWid,
    pxHei: 16 * ground.__cHei,
    layerInstances: [...above, ground],
    ...fields,
  };
}

export function project(levels: object[], fields = {}, values = ["walls", "water", "grass", null, "dirt"]) {
  const intGridValues = values.map((identifier, index) => ({
    value: index + 1,
    identifier,
    groupUid: index === 4 ? 1 : 0,
  }));
  const definition = { intGridValues, intGridValuesGroups: [{ uid: 1, identifier: "Solids" }] };
  const layers = ["Map", "Fine"].map((identifier) => ({ identifier, ...definition }));
  const tilesets = [{ uid: 7, enumTags: [{ enumValueId: "Solid", tileIds: [3] }] }];
  return { worldLayout: "Free", defs: { layers, tilesets }, levels, ...fields };
}

export const fields = (values: object) => ({
  fieldInstances: Object.entries(values).map(([__identifier, __value]) => ({ __identifier, __value })),
});
