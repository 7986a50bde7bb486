using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Talus.Native;

namespace Talus.Tests
{
    internal static class CoverageTests
    {
        private const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        public static void SizesAndOffsetsAreTheLibrarys() => Expect.None(LayoutChecks.Faults());

        public static void TheLibraryHasEveryImport()
        {
            Marshal.PrelinkAll(typeof(Abi));
            Expect.Equal(Constants.AbiVersion, Library.AbiVersion);
        }

        // This reads the header and the compiled wrapper, so it does not take the generator's word.
        public static void EveryFunctionOfTheHeaderHasAWrapper()
        {
            var header = File.ReadAllText("include/talus.h");
            var functions = Regex.Matches(header, @"^TALUS_API [^(]*\b(talus_\w+)\(", RegexOptions.Multiline)
                .Select(match => match.Groups[1].Value).ToList();
            var imports = typeof(Abi).GetMethods(Declared).ToDictionary(method => method.MetadataToken, method => method.Name);
            var called = typeof(World).Assembly.GetTypes().SelectMany(type => type.GetMethods(Declared))
                .SelectMany(Callees).Where(imports.ContainsKey).Select(token => imports[token]);
            Expect.Equal(imports.Count, functions.Count);
            Expect.None(functions.Except(called));
        }

        // Only a blittable value can be pinned, and only it is safe in a job.
        public static void EveryStructIsBlittable()
        {
            var structs = typeof(World).Assembly.GetExportedTypes()
                .Where(type => type.IsValueType && !type.IsEnum && type.GetProperty("World") == null).ToList();
            Expect.True(structs.Contains(typeof(BodyDef)));
            foreach (var type in structs) GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
        }

        private static IEnumerable<int> Callees(MethodInfo method)
        {
            var code = method.GetMethodBody()?.GetILAsByteArray() ?? Array.Empty<byte>();
            for (var at = 0; at + 4 < code.Length; at++)
            {
                if (code[at] == OpCodes.Call.Value) yield return BitConverter.ToInt32(code, at + 1);
            }
        }
    }
}
