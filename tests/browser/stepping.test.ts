import assert from "node:assert/strict";
import { expectTexts, widget } from "../support/app.ts";
import { scenario } from "./harness.ts";

scenario("the keyboard walks the path, lighting the script and the resource", async (app) => {
  const selected = app.page.getByRole("treeitem", { selected: true });
  const tree = app.page.getByRole("tree");
  await app.steps.filter({ hasText: "obj.status == nil" }).click();
  await tree.press("ArrowUp");
  await tree.press("ArrowDown");
  await app.expectMarked("Health script", ".focused", [/^obj.status == nil or/]);
  await tree.press("ArrowDown");
  await expectTexts(selected, [/conditions\[0\] Issuing no match/]);
  assert.equal(await selected.getAttribute("aria-expanded"), "false");

  await tree.press("ArrowRight");
  await tree.press("ArrowRight");
  await expectTexts(selected, [/c.type == "Ready" false c.type is "Issuing"/]);
  await app.expectMarked("Health script", ".focused", ['c.type == "Ready"']);
  await app.expectMarked("Resource", ".focused", ["type: Issuing"]);
  assert.equal(await tree.getAttribute("aria-activedescendant"), await selected.getAttribute("id"));

  await tree.press("End");
  await expectTexts(selected, [/^15 return hs/]);
  await app.button("Previous step").click();
  await expectTexts(selected, [/^11 hs.status = "Degraded"/]);
});

scenario("a step lists its operands with their fields, and what was skipped", async (app) => {
  const script = "if obj.status.ready or obj.status.other then end\nreturn {}";
  await app.enter(script, widget("status:\n  ready: true"));
  await app.steps.filter({ hasText: "obj.status.ready" }).click();
  await expectTexts(app.page.getByRole("region", { name: "Details" }), [
    /obj.status.ready true status.ready, line 6 .*obj.status.other skipped/,
  ]);
  await app.expectMarked("Health script", ".skipped", ["obj.status.other"]);
});

scenario("hovering over an expression shows the values it had", async (app) => {
  await app.editor("Health script").getByText("c.type").hover();
  await expectTexts(app.page.getByRole("tooltip"), [
    'c.type = "Issuing" from status.conditions[0].type = "Ready" from status.conditions[1].type',
  ]);
});

scenario("choosing a field shows the steps that read it", async (app) => {
  await app.editor("Resource").getByText('"False"').click();
  await expectTexts(app.steps.and(app.page.locator(".reader")), [
    /c.status == "True" false/,
    /c.status == "False" true/,
  ]);
  await app.button(/^line 10/).click();
  await app.expectMarked("Health script", ".focused", ['c.status == "False"']);
});

scenario("iterations that matched nothing fold into one row", async (app) => {
  const items = Array.from({ length: 50 }, (_, index) => index).join(", ");
  const script = "for _, n in ipairs(obj.list) do\nif n == 49 then return {} end\nend";
  await app.enter(script, widget(`list: [${items}]`));
  await expectTexts(app.steps, [
    /list\[0\].* … .*list\[48\].* 49 iterations/,
    /list\[49\]/,
    /true/,
    /return/,
  ]);
  await app.steps.first().click();
  await expectTexts(app.steps.nth(1), [/list\[1\].* no match/]);
});

scenario("the longest path draws only the rows in sight", async (app) => {
  await app.enter("for i = 1, 15000 do\nif i > 0 then end\nend\nreturn {}", widget());
  await expectTexts(app.steps.last(), [/^4 return/]);
  await expectTexts(app.page.locator(".stepper"), [/^\d{5} steps/]);
  const tree = app.page.getByRole("tree");
  await tree.evaluate((list) => list.scrollTo(0, 24 * 5000));
  await app.page.locator("#step-5000").click();
  await expectTexts(app.page.locator(".stepper"), [/^5001 of/]);
  assert.ok((await app.steps.count()) < 100);
});
