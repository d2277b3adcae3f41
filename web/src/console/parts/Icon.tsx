const paths = {
  approvals: "M9 12l2 2 4-4M12 3l8 3v6c0 4.5-3.4 8-8 9-4.6-1-8-4.5-8-9V6z",
  overview: "M5 20v-8M12 20V4M19 20V9",
  activity: "M9 6h11M9 12h11M9 18h11M4 6h.01M4 12h.01M4 18h.01",
  agents: "M12 3v4M6 7h12a2 2 0 012 2v9a2 2 0 01-2 2H6a2 2 0 01-2-2V9a2 2 0 012-2zM9 12v2M15 12v2",
  limits: "M4.2 19a9 9 0 1115.6 0zM12 15l4-5",
  back: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  pause: "M9 5v14M15 5v14",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  mail: "M3 6h18v12H3zM3 7l9 6 9-6",
  flag: "M5 21V4h13l-3 4 3 4H5",
  alert: "M12 3l10 18H2zM12 10v4M12 17.5h.01",
  away: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
