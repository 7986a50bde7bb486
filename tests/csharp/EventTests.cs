using System;
using System.Collections.Generic;
using System.Linq;
using static Talus.Tests.Scenes;

namespace Talus.Tests
{
    internal static class EventTests
    {
        /// <summary>Balls that land within ten steps. Their user data counts from 1.</summary>
        private static World Rain(int balls)
        {
            var world = World.Create();
            world.AddFloor();
            for (var i = 1; i <= balls; i++) world.AddBall(2 * i, 0.55, (ulong)i);
            return world;
        }

        private static IEnumerable<ulong> Numbers(int count) => Enumerable.Range(1, count).Select(i => (ulong)i);

        public static void HundredsOfEventsAndMovesEachArriveOnce()
        {
            using var world = Rain(600);
            List<ulong> hit = new(), any = new(), moved = new();
            world.Events.Hit += (in Event e) => hit.Add(e.UserData);
            world.Events.Any += (in Event e) => any.Add(e.UserData);
            world.Events.Moved += batch => moved.AddRange(batch.ToArray().Select(body => body.UserData));
            world.Run(10);
            world.Events.Raise();
            world.Events.Raise();
            Expect.Same(Numbers(600), hit.OrderBy(number => number));
            Expect.Same(hit, any);
            Expect.Same(Numbers(600), moved.OrderBy(number => number));
        }

        public static void AHandlerThatMovesBodiesHearsOfThatInTheNextCall()
        {
            using var world = Rain(600);
            var heard = 0;
            world.Events.Moved += batch =>
            {
                heard += batch.Length;
                foreach (var moved in batch) world.Get(moved.Body).Teleport(Pose.At(moved.Pose.Position.X, heard, 0));
            };
            world.Run(1);
            world.Events.Raise();
            Expect.Equal(600, heard);
            world.Events.Raise();
            Expect.Equal(1200, heard);
        }

        public static void AKindIsOnOnlyWhileItHasAHandler()
        {
            foreach (var left in new[] { 1, 0 })
            {
                using var world = Rain(1);
                EventCallback handler = (in Event _) => { };
                for (var i = 0; i <= left; i++) world.Events.Hit += handler;
                world.Events.Hit -= handler;
                world.Run(10);
                Expect.Equal(left, world.DrainEvents(EventQueue.Gameplay, new Event[4]));
            }
        }

        public static void CosmeticEventsAreRaisedToo()
        {
            using var world = Rain(1);
            var cues = ImpactCues.Defaults();
            cues.MinSpeed = 0.1f;
            world.SetImpactCues(cues);
            var heard = 0;
            world.Events.ImpactCue += (in Event _) => heard++;
            world.Run(10);
            world.Events.Raise();
            Expect.Equal(1, heard);
        }

        public static void AFeedWithNoHandlerIsLeftAlone()
        {
            using var world = Rain(1);
            world.Run(1);
            world.Events.Raise();
            Expect.Equal(1, world.DrainMoved(new MovedBody[4]));
        }

        public static void AHandlerThatThrowsLosesNoOtherEvent()
        {
            using var world = Rain(3);
            var seen = new List<ulong>();
            world.Events.Hit += (in Event e) =>
            {
                seen.Add(e.UserData);
                if (seen.Count == 1) throw new FormatException();
            };
            world.Run(10);
            Expect.Throws<FormatException>(world.Events.Raise);
            world.Events.Raise();
            Expect.Same(Numbers(3), seen.OrderBy(number => number));
        }

        public static void AHandlerMayDestroyBodiesRaiseAgainAndDisposeTheWorld()
        {
            using var world = Rain(3);
            var calls = 0;
            world.Events.Hit += OnHit;
            world.Run(10);
            world.Events.Raise();
            Expect.Equal(2, calls);
            world.Events.Hit -= OnHit;

            void OnHit(in Event e)
            {
                world.Get(e.Body).Destroy();
                world.Events.Raise();
                if (++calls == 2) world.Dispose();
            }
        }

        public static void TheChunkFeedShowsWhatToDraw()
        {
            using var world = World.Create();
            using var cube = Cube();
            var block = world.Add(cube, Pose.Identity);
            var shown = new SortedSet<uint>();
            world.Events.ChunksChanged += batch =>
            {
                foreach (var chunk in batch) _ = chunk.Visible ? shown.Add(chunk.Chunk) : shown.Remove(chunk.Chunk);
            };
            world.Events.Raise();
            Expect.Same(new uint[] { 0 }, shown);

            var damage = Damage.Defaults();
            damage.Amount = 1e9f;
            damage.OuterRadius = 10;
            world.ApplyDamage(damage);
            world.Run(1);
            world.Events.Raise();
            Expect.True(!shown.Contains(0));
            Expect.Same(block.GetChunks().Where(chunk => chunk.Visible).Select(chunk => chunk.Chunk), shown);
        }
    }
}
