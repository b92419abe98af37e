#!/usr/bin/env node
// Starts the hookward binary from the package for this platform. Hooks never come this way:
// `hookward install` copies the binaries to a lasting place, and registers those.
'use strict'

const { spawnSync } = require('node:child_process')

const platformPackage = `hookward-${process.platform}-${process.arch}`

/** @type {(message: string) => never} */
const fail = message => {
  console.error(`hookward: ${message}`)
  process.exit(2)
}

/** @type {() => string} */
const binary = () => {
  try {
    return require.resolve(`${platformPackage}/bin/hookward`)
  } catch {
    return fail(`the package ${platformPackage} is missing. Install it too, or allow npm's optional dependencies.`)
  }
}

const ran = spawnSync(binary(), process.argv.slice(2), { stdio: 'inherit' })
if (ran.error) fail(`the binary could not be started: ${ran.error.message}`)
if (ran.signal) process.kill(process.pid, ran.signal)
process.exitCode = ran.status ?? 2
