// The server's own routes, beside Streamlit's.

import { appRoot } from "./place.js";

/**
 * Every address of the server's is built here.
 * @param {string} path
 */
export function labUrl(path) {
  return `${appRoot().pathname}lab/${path}`;
}

/** The server answered, and said no. Its message is worded for the visitor. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function askServer(path, options) {
  const response = await fetch(labUrl(path), options);
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}
