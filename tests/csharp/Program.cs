using System;
using System.Linq;
using System.Reflection;

namespace Talus.Tests
{
    /// <summary>Runs each public static method of each class whose name ends in "Tests".</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Contains(LifetimeTests.GuestFlag)) return LifetimeTests.LeaveThingsRunning();

            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToList();
            if (Type.GetType("Mono.Runtime") != null)
                tests.Add(new Action(LifetimeTests.ADomainReloadEndsThatDomainsObjectsAndNoOthers).Method);
            var failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Count - failures} of {tests.Count} tests");
            return failures == 0 && tests.Count > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                ((Action)test.CreateDelegate(typeof(Action)))();
                Expect.Equal(0, Library.OwnerCount);
                return true;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {error}\n");
                Library.DisposeAll();
                return false;
            }
        }
    }
}
