/** One part of what "mcpctl explain" says of a profile. */
export type Section = { title: string; lines: string[]; names?: boolean };

export function Explanation({ sections }: { sections: Section[] }) {
  return (
    <dl class="explanation">
      {sections.map((section) => (
        <div key={section.title}>
          <dt>{section.title}</dt>
          {section.names ? (
            <dd>{section.lines.join(", ")}</dd>
          ) : (
            section.lines.map((line) => <dd key={line}>{line}</dd>)
          )}
        </div>
      ))}
    </dl>
  );
}
