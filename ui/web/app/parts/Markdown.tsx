// Draws the tree that the Go client has parsed. Nothing in it becomes markup, and nothing is loaded.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { MarkdownNode } from "../link/types";
import { copy } from "../state/notices";
import { closeSheet, openSheet } from "../state/route";
import { t } from "../state/texts";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { Listing } from "./Listing";
import { Sheet } from "./Sheet";

/** Shows where a link leads before it is followed, since its words may say something else. */
export function confirmLink(address: string) {
  const foot = (
    <>
      <Button onTap={() => copy(address)}>{t("agents.copy")}</Button>
      {/^https?:\/\//i.test(address) && (
        <a class="button primary" href={address} target="_blank" rel="noreferrer noopener" onClick={closeSheet}>
          {t("link.open")}
        </a>
      )}
    </>
  );
  void openSheet(
    <Sheet title={t("link.title")} foot={foot}>
      <Listing listing={{ Lines: [{ Text: address }] }} />
    </Sheet>,
  );
}

function Link({ address, children }: { address: string; children: ComponentChildren }) {
  const confirm = () => confirmLink(address);
  return (
    <span
      class="link"
      role="link"
      tabIndex={0}
      onClick={confirm}
      onKeyDown={(event) => event.key === "Enter" && confirm()}
    >
      {children}
    </span>
  );
}

function CodeBlock({ node }: { node: MarkdownNode }) {
  const text = (node.Text ?? "").replace(/\n$/, "");
  const lines = text.split("\n").map((line) => ({ Text: line }));
  return (
    <div class="code-block">
      <Listing listing={{ Lines: lines, Language: node.Language ?? "" }} />
      <Button look="quiet" icon="copy" label={t("agents.copy")} onTap={() => copy(text)} />
    </div>
  );
}

function Table({ rows: [headings, ...rows] }: { rows: MarkdownNode[] }) {
  const cellsOf = (row: MarkdownNode | undefined, Cell: "th" | "td") =>
    row?.Children?.map((cell, i) => (
      <Cell key={i} class={cell.Align}>
        {drawAll(cell.Children)}
      </Cell>
    ));
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <tr>{cellsOf(headings, "th")}</tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>{cellsOf(row, "td")}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const plainTags = {
  paragraph: "p",
  quote: "blockquote",
  bullets: "ul",
  item: "li",
  code: "code",
  strong: "strong",
  emphasis: "em",
  struck: "s",
} as const;

function draw(node: MarkdownNode, key: number): ComponentChildren {
  switch (node.Kind) {
    case "text":
      return node.Text;
    case "break":
      return <br key={key} />;
    case "rule":
      return <hr key={key} />;
    case "code-block":
    case "verbatim":
      return <CodeBlock key={key} node={node} />;
    case "table":
      return <Table key={key} rows={node.Children ?? []} />;
  }
  const children = drawAll(node.Children);
  switch (node.Kind) {
    case "heading":
      return (
        <h2 key={key} class={(node.Number ?? 0) > 2 ? "minor" : ""}>
          {children}
        </h2>
      );
    case "numbered":
      return (
        <ol key={key} start={node.Number ?? 0}>
          {children}
        </ol>
      );
    case "open-task":
    case "ticked-task":
      return (
        <li key={key} class="task">
          <Icon shape={node.Kind === "open-task" ? "box" : "ticked"} />
          {children}
        </li>
      );
    case "link":
      return (
        <Link key={key} address={node.Address ?? ""}>
          {children}
        </Link>
      );
    case "image":
      return (
        <Link key={key} address={node.Address ?? ""}>
          {t("markdown.image")} {children}
        </Link>
      );
  }
  const Tag = plainTags[node.Kind as keyof typeof plainTags] ?? "span";
  return <Tag key={key}>{children}</Tag>;
}

const drawAll = (nodes: MarkdownNode[] = []) => nodes.map(draw);

export function Markdown({ nodes }: { nodes: MarkdownNode[] }) {
  return useMemo(() => <div class="document">{drawAll(nodes)}</div>, [nodes]);
}
