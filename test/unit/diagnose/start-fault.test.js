import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NOT_STARTED } from '../../../build/diagnose/rules/not-started.js';
import { startFault } from '../../../build/diagnose/start-fault.js';

const UID_MAP = 'bwrap: setting up uid map: Permission denied';
const APPARMOR = { 'kernel.apparmor_restrict_unprivileged_userns': '1' };

test("the repair follows from the machine, and not from the sandbox's words alone", () => {
  for (const [words, facts, expected] of [
    [UID_MAP, APPARMOR, /^AppArmor.*apparmor_parser -r/],
    [
      'apply-seccomp: write /proc/self/setgroups: Permission denied',
      { ...APPARMOR, '/etc/apparmor.d/bwrap-userns-restrict': 1 },
      /aa-disable/,
    ],
    [UID_MAP, { 'kernel.unprivileged_userns_clone': '0' }, /sysctl -w kernel\.unprivileged_userns_clone=1/],
    ['bwrap: Creating new namespace failed', { 'user.max_user_namespaces': '0' }, /max_user_namespaces=15000/],
    [
      'bwrap: No permissions to create new namespace',
      { ...APPARMOR, '/.dockerenv': 1 },
      /container.*seccomp=unconfined/,
    ],
    ["bwrap: Can't mount proc on /proc: Operation not permitted", { '/run/.containerenv': 1 }, /systempaths/],
    ['bwrap: Creating new namespace failed', { 'kernel.osrelease': '4.4.0-19041-Microsoft' }, /WSL 2/],
    [UID_MAP, {}, /^it says "bwrap: setting up/],
    ['bwrap: execvp /bin/sh: Exec format error', APPARMOR, /^it says/],
    ['bwrap: Unknown option --argv0', APPARMOR, /too old/],
    ['error running landlock: Sandbox(LandlockRestrict)', APPARMOR, /Landlock/],
    ['Sandbox dependencies not available: socat not installed', {}, /install the package socat/],
    ['bubblewrap is unavailable: no system bwrap was found', {}, /install the package bubblewrap/],
    ["bwrap: Can't find source path /nowhere/a: No such file or directory", APPARMOR, /cannot mount \/nowhere\/a/],
    ["bwrap: Can't create file at /proc/self/x: No such file or directory", {}, /\/proc\/self, which is a link/],
  ]) {
    assert.match(words, NOT_STARTED);
    const { cause, repair } = startFault(words, { sysctl: (name) => facts[name], exists: (path) => path in facts });
    assert.match(`${cause}. ${repair}`, expected);
  }
});
