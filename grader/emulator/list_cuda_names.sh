#!/bin/sh
# list_cuda_names.sh INCLUDE_FOLDER > cuda_names.txt
# Lists a CUDA Toolkit's headers, and the names that they give to programs.
set -eu
export LC_ALL=C
cd "$1"
functions='__[a-z]\w+|atomic[A-Z]\w+|cu[A-Z]\w+|make_\w+|(tex|surf)[123C]\w+|h2?(ceil|cos|exp|floor|log|rcp|rint|r?sqrt|sin|tanh|trunc)[0-9]*'
math='(erfc?inv|erfcx|normcdf\w*|r?norm[34]d|rcbrt|rhypot|sincospi|r?norm|remquo|scalbln|[jy]n|cyl_bessel_i[01])f?|u?llm(in|ax)'
types='cuda[A-Z]\w+|CU[a-z]\w+|(__half|__nv_bfloat|u?long|u?longlong|double)[0-9_]\w*'
echo "# Made by list_cuda_names.sh. An unknown name that is here is the emulator's lack, not a student's typo."
cat cuda_runtime*.h driver_*.h channel_descriptor.h vector_*.h texture_*.h surface_*.h device_*.h sm_*.h crt/*.h \
  cuda_fp16.h cuda_bf16.h cuda_pipeline*.h cuda.h |
  grep -oE "\b(($functions|$math) ?\(|$types)" | tr -d '( ' | grep -vE '^__(cuda|builtin|internal)|^__nv_[^b]' | sort -u
printf '%s\n' ./*.h | cut -c3- | grep -vE '^(generated_|cupti|npp|nccl|nvperf)'
