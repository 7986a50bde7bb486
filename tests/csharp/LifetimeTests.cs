using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Talus.Native;
using static Talus.Tests.Scenes;

namespace Talus.Tests
{
    internal static unsafe class LifetimeTests
    {
        internal const string GuestFlag = "--guest";

        private static bool Lives(WorldId world)
        {
            ulong hash;
            return Abi.talus_world_get_hash(world, &hash) != Status.StaleHandle;
        }

        private static bool Lives(ShapeId shape)
        {
            var info = ShapeInfo.Defaults();
            return Abi.talus_shape_get_info(shape, &info) != Status.StaleHandle;
        }

        public static void ACountedObjectGoesWithItsLastOwner()
        {
            var first = Shape.CreateSphere(1);
            var id = first.Id;
            var second = Shape.Retain(id);
            first.Dispose();
            first.Dispose();
            Expect.True(Lives(id));
            Expect.Throws<ObjectDisposedException>(() => first.GetInfo(), "Shape");
            second.Dispose();
            Expect.True(!Lives(id));
            Expect.True(((ShapeId)(Shape)null).IsNull);
        }

        public static void ExistsFollowsTheObjectAndItsWorld()
        {
            using var world = World.Create();
            Body gone = world.AddBall(0, 0), kept = world.AddBall(2, 0);
            var collider = world.Get(gone.GetColliders()[0]);
            var level = world.LoadLevelBytes(world.SaveLevelBytes());
            Expect.True(gone.Exists && collider.Exists && level.Exists && !default(Body).Exists);
            gone.Destroy();
            level.Unload();
            Expect.True(kept.Exists && !gone.Exists && !collider.Exists && !level.Exists);
            world.Dispose();
            Expect.True(!kept.Exists);
            Expect.Throws<ObjectDisposedException>(kept.Wake, "World");
        }

        public static void AHandleInADefSurvivesTheCollector()
        {
            var def = BodyDef.Defaults();
            def.Shape = Forgotten();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Expect.True(Lives(def.Shape));
            Expect.Equal(1, Library.OwnerCount);
            Library.DisposeAll();

            [MethodImpl(MethodImplOptions.NoInlining)]
            static ShapeId Forgotten() => Shape.CreateSphere(1);
        }

        private sealed class Disposer
        {
            public Owner Owner { get; set; }

            ~Disposer() => Owner.Dispose();
        }

        public static void AFinalizerMayDisposeAWorldThatIsStepping()
        {
            var world = World.Create();
            var id = world.Id;
            world.AddBall(0, 0);
            // On a thread of its own, so that no stack keeps a disposer alive.
            var collector = Task.Run(() =>
            {
                while (!world.IsDisposed)
                {
                    _ = new Disposer { Owner = world };
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                }
            });
            var ending = Expect.Throws<Exception>(() => world.Run(int.MaxValue));
            collector.Wait();
            Expect.True(ending is ObjectDisposedException or TalusException { Status: Status.StaleHandle }, ending.ToString());
            Expect.True(!Lives(id));
        }

        public static void ThreadsThatDisposeAtOnceDropOneReference()
        {
            using var kept = Shape.CreateSphere(1);
            for (var round = 0; round < 200; round++)
            {
                var shared = Shape.Retain(kept);
                Parallel.For(0, 4, _ => shared.Dispose());
            }
            Expect.True(Lives(kept));
        }

        /// <summary>As a game does when its scripts are reloaded: a step is under way, and nothing is disposed.</summary>
        internal static int LeaveThingsRunning()
        {
            var def = WorldDef.Defaults();
            def.Threads = 2;
            var world = World.Create(def);
            world.AddBall(0, 0).SetGravitySource(new Spring());
            world.Events.Hit += (in Event _) => { };
            world.StepBegin(Step);
            AppDomain.CurrentDomain.SetData("handles", new[] { world.Id.Bits, Shape.CreateSphere(1).Id.Bits });
            return 0;
        }

        private static void ExpectToEndWhatWasLeft(AppDomain domain, Action end)
        {
            var handles = (ulong[])domain.GetData("handles");
            var (world, shape) = (new WorldId { Bits = handles[0] }, new ShapeId { Bits = handles[1] });
            Expect.True(Lives(world) && Lives(shape));
            end();
            Expect.True(!Lives(world) && !Lives(shape));
        }

        public static void DisposeAllEndsWhatWasLeftRunning()
        {
            _ = LeaveThingsRunning();
            ExpectToEndWhatWasLeft(AppDomain.CurrentDomain, Library.DisposeAll);
        }

        // Only Mono has domains, and it is what Unity's editor runs on.
        internal static void ADomainReloadEndsThatDomainsObjectsAndNoOthers()
        {
            using var bystander = World.Create();
            for (var reload = 0; reload < 3; reload++)
            {
                var domain = AppDomain.CreateDomain("scripts");
                domain.ExecuteAssembly(typeof(Program).Assembly.Location, new[] { GuestFlag });
                ExpectToEndWhatWasLeft(domain, () => AppDomain.Unload(domain));
            }
            Expect.True(Lives(bystander));
        }
    }
}
