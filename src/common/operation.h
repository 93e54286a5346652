/* Everything that an operation's entry point uses to validate its arguments and submit stages. */
#pragma once

#include "src/base/check.h"
#include "src/pipeline/composite.h"
#include "src/runtime/feed_ops.h"
#include "src/runtime/overlap.h"
#include "src/runtime/point.h"
#include "src/runtime/stage.h"
