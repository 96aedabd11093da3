// The module's types. Options have the names and values of the command line's flags.

/** @typedef {{path: string, data: Blob | BufferSource}} NamedData The path may have folders, as in "garage/1.cu8". */
/**
 * Files, whose folders name devices as on the command line; or, in Node, paths of files and folders.
 * @typedef {File | NamedData | Iterable<File | NamedData> | string | string[]} Inputs
 */

/**
 * @typedef {object} Control
 * @property {"auto" | "go"} [backend] With "go", the kernels' plain Go runs in place of SIMD.
 * @property {AbortSignal} [signal] Stops the work at once, and rejects the call with its reason.
 * @property {(progress: {stage: string, done: number, total: number}) => void} [onProgress]
 * @property {(text: string) => void} [onWarning] Hears of what is left out, and of each guess.
 */

/**
 * @typedef {object} Reading
 * @property {string} [type] Such as "cu8", "ci16" or "cf32", where the file does not say.
 * @property {number | string} [rate] In samples a second, such as 250e3 or "250k".
 * @property {number | string} [center] In hertz, such as "433.92M".
 * @property {string} [channel] Picks among several signals in one file.
 * @property {string} [label] The column of a table or manifest that names the device.
 * @property {Inputs} [labels] What `rtl_433 -F json` printed, or a label for each row of an array.
 */

/**
 * @typedef {object} Features
 * @property {string} [cut] "auto", "detect", "whole", or a length such as "1024".
 * @property {string} [region] "auto", "transient", "whole" or "START:END".
 * @property {string} [features] "auto", or a list with commas of traits, rfdna, histogram and entropy.
 */

/**
 * @typedef {object} Training
 * @property {"auto" | "grlvqi" | "grlvq" | "glvq" | "mda" | "kld" | "knn"} [method]
 * @property {"euclidean" | "cosine"} [distance]
 * @property {boolean} [tune]
 * @property {number} [falseReject] The most of an owner's bursts to refuse, such as 0.05.
 * @property {number} [seed]
 */

/**
 * @typedef {object} Scoring
 * @property {"burst" | "file"} [per] By default, burst for identify and file for verify.
 * @property {number} [falseReject] Moves the model's limit.
 * @property {string} [reference] An enrolled device in every recording, which shows the receiver's frequency error.
 */

/**
 * @typedef {object} Experiment
 * @property {Inputs} [test] Is tested on in place of cross-validation.
 * @property {string[]} [methods] To compare, such as ["mda", "grlvqi:cosine"].
 * @property {number} [folds]
 * @property {string} [snr] Such as "0:24:2".
 * @property {string} [title] Of the report.
 */

/** @typedef {string} Plots Escaped HTML with inline SVG, which plots.css styles. */
/** @typedef {{bursts: object, plan: object}} Front How recordings become fingerprints. */
/** @typedef {{value: number, low: number, high: number, items: number}} Rate A share, with its 95% interval. */
/** @typedef {{name: string, recordings: number, bursts: number, left_out: number, named: Rate}} DeviceSummary */

/**
 * @typedef {object} Model Plain data, which never changes.
 * @property {Uint8Array<ArrayBuffer>} bytes The .rfp file.
 * @property {string} size Such as "4 devices, from 128 bursts".
 * @property {{heading: string, text: string}[]} findings What training found, in words.
 * @property {{method: string, devices: DeviceSummary[], named: Rate, accepted: Rate, cautions: string[] | null,
 *   caution_kinds?: string[]}} summary
 * @property {string[]} columns
 * @property {Front | null} front Null if it was trained on a table.
 * @property {Plots} plots Its devices' fingerprints, and its features' relevances.
 */

/**
 * @typedef {object} Judged
 * @property {string} file
 * @property {number | null} start In samples, like length.
 * @property {number | null} length
 * @property {number} [row] Of a table.
 * @property {number | null} score Lower is closer, and 1 is the limit. Null if nothing could be measured.
 * @property {number} bursts
 */
/** @typedef {Judged & {device: string | null, nearest: string | null}} Identified A null device is unknown. */
/** @typedef {Judged & {claim: string, accepted: boolean, rejected_bursts: number}} Verified */
/**
 * @template Verdict
 * @typedef {object} Scored
 * @property {Verdict[]} verdicts
 * @property {string[]} failures The error of each input that could not be read to its end.
 */

/**
 * @typedef {object} Fingerprints
 * @property {string[]} columns
 * @property {{file: string, start: number, length: number}[]} bursts
 * @property {Float64Array} values Bursts by columns. A burst with no fingerprint has NaN.
 */

/**
 * @typedef {Record<"method" | "measure" | "device" | "detail", string | null> &
 *   Record<"at" | "value" | "low" | "high" | "items", number | null>} Figure
 */
/**
 * @typedef {object} Evaluation
 * @property {string} summary
 * @property {string[]} cautions
 * @property {Figure[]} figures
 * @property {{title: string, plots: Plots}[]} sections
 * @property {string} report The sections as one HTML file.
 */

/** @typedef {{devices: string[], recordings: {file: string, device: string | null}[], front: Front | null}} Survey */

/** @typedef {{name: string, impairments: Record<string, number>}} Radio */
/**
 * @typedef {object} Scenario
 * @property {Radio[]} radios
 * @property {number} [recordings] Of each radio; 8 by default.
 * @property {number} [bursts] In each recording; 4 by default.
 * @property {number} [snr] In decibels; 25 by default.
 * @property {number} [gap] The least seconds between bursts.
 * @property {number} [day] Another day has other bits and noise.
 */

export {};
