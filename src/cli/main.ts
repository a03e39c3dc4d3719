#!/usr/bin/env node
import "../node/host.ts";
