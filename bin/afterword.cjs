#!/usr/bin/env node
// Old syntax only: this file must load on a Node that is too old for the rest.
'use strict';

var version = process.versions.node.split('.').map(Number);
if (version[0] > 22 || (version[0] === 22 && version[1] >= 15)) {
  require('module').enableCompileCache();
  require('../out/main/cli.cjs');
} else {
  runOnTheCheckoutsNode();
}

function runOnTheCheckoutsNode() {
  var name = process.platform === 'win32' ? 'node.exe' : 'node';
  var node = require('path').join(__dirname, '../node_modules/node/bin', name);
  if (!require('fs').existsSync(node)) {
    console.error('afterword: Node.js 22.15 or newer is needed, and this is ' + process.version + '.');
    process.exit(1);
  }
  var child = require('child_process').spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  ['SIGTERM', 'SIGINT', 'SIGHUP'].forEach(function (signal) {
    process.on(signal, function () {
      child.kill(signal);
    });
  });
  child.on('exit', function (code) {
    process.exit(code === null ? 1 : code);
  });
}
