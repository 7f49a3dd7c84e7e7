// <iso646.h>. What it defines in C are keywords of C++.
#pragma once
