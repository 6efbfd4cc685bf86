/** Which installs a reader wants. Rendering is costly, so an install is left alone unless one of its files holds a marker. */
export interface InstallQuery {
  readonly markers: readonly string[];
  /** A plain manifest must hold one of these as well. */
  readonly plainMarkers?: readonly string[];
  /** In place of `markers`, for the files of a chart. */
  readonly chartMarkers?: readonly string[];
  /** In place of `markers`, for TypeScript and JavaScript. */
  readonly scriptMarkers?: readonly string[];
  /** Which of a chart's values to vary, given a test of what its files hold. Without this, only the defaults are rendered. */
  readonly chartSwitches?: (mentions: (marker: string) => boolean) => ChartSwitches;
}

export interface ChartSwitches {
  /** A value is varied if it decides on text like this. The most important comes first. */
  readonly patterns: readonly RegExp[];
  /** Where a string is compared only with its default, also tries one that the chart names nowhere. */
  readonly inventsStrings: boolean;
}
