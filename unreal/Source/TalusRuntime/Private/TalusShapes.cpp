#include "TalusShapes.h"

#include "PhysicalMaterials/PhysicalMaterial.h"
#include "PhysicsEngine/BodySetup.h"
#include "PhysicsEngine/PhysicsSettings.h"
#include "TalusSettings.h"

talus::Material FTalusShapes::MaterialOf(UPhysicalMaterial* Material)
{
	if (!Material)
	{
		return {};
	}
	talus::Shared<talus::Material>& Known = Materials.FindOrAdd(Material);
	if (!Known)
	{
		const UPhysicsSettings& Project = *UPhysicsSettings::Get();
		talus::MaterialDef Def;
		Def.friction = Material->Friction;
		Def.static_friction = Material->StaticFriction;
		Def.restitution = Material->Restitution;
		Def.density = Material->Density * 1000.0f;
		Def.surface_type = Material->SurfaceType.GetValue();
		// The modes have the same numbers in both.
		Def.friction_combine =
			(Material->bOverrideFrictionCombineMode ? Material->FrictionCombineMode : Project.FrictionCombineMode)
				.GetValue();
		Def.restitution_combine = (Material->bOverrideRestitutionCombineMode ? Material->RestitutionCombineMode
																			 : Project.RestitutionCombineMode)
									  .GetValue();
		auto Made = talus::Material::create(Def);
		Talus::Succeeded(Made, Material);
		Known = MoveTemp(*Made);
	}
	return Known;
}

UPhysicalMaterial* FTalusShapes::FindMaterial(TalusMaterialId Material) const
{
	for (const auto& Pair : Materials)
	{
		if (Pair.Value.id() == Material)
		{
			return Pair.Key.Get();
		}
	}
	return nullptr;
}

const FTalusShapes::FCooked& FTalusShapes::CookedOf(UBodySetup& Setup, bool bWithMeshes)
{
	if (const FCooked* Known = Cooked.Find(&Setup); Known && Known->Guid == Setup.BodySetupGuid)
	{
		return *Known;
	}
	FCooked Made;
	Made.Guid = Setup.BodySetupGuid;
	for (const FKConvexElem& Convex : Setup.AggGeom.ConvexElems)
	{
		TArray<talus::Vec3> Points;
		for (const FVector& Vertex : Convex.VertexData)
		{
			Points.Add(Talus::to_vector(Convex.GetTransform().TransformPosition(Vertex)));
		}
		if (auto Hull = talus::Shape::create_hull(Points); Talus::Succeeded(Hull, &Setup))
		{
			Made.Hulls.Add(MoveTemp(*Hull));
		}
	}
	if (bWithMeshes)
	{
		// A mesh that has no collision in Unreal has not loaded its triangles.
		Setup.CreatePhysicsMeshes();
		Made.Meshes = MeshesOf(Setup);
	}
	return Cooked.Add(&Setup, MoveTemp(Made));
}

TArray<FTalusShape> FTalusShapes::ShapesOf(UBodySetup& Setup, const FVector& Scale)
{
	const ECollisionTraceFlag Flag = Setup.GetCollisionTraceFlag();
	const bool bOnlyMeshes = Flag == CTF_UseComplexAsSimple;
	const bool bWithMeshes =
		bOnlyMeshes || (Flag != CTF_UseSimpleAsComplex && GetDefault<UTalusSettings>()->bLoadComplexCollision);
	const FCooked& Known = CookedOf(Setup, bWithMeshes);
	const FTransform Scaled(FQuat::Identity, FVector::ZeroVector, Scale);
	const TalusColliderRole SimpleRole = Known.Meshes.IsEmpty() ? TALUS_COLLIDER_ROLE_BOTH : TALUS_COLLIDER_ROLE_SIMPLE;

	TArray<FTalusShape> Shapes;
	const auto AddSimple = [&](talus::Result<talus::Shared<talus::Shape>> Made, const FTransform& Placement) {
		if (Talus::Succeeded(Made, &Setup))
		{
			Shapes.Add({MoveTemp(*Made), Placement, SimpleRole});
		}
	};
	if (!bOnlyMeshes)
	{
		// Unreal scales these itself, and keeps round things round.
		for (const FKSphereElem& Element : Setup.AggGeom.SphereElems)
		{
			const FKSphereElem Sphere = Element.GetFinalScaled(Scale, FTransform::Identity);
			AddSimple(talus::Shape::create_sphere(Talus::to_length(Sphere.Radius)), Sphere.GetTransform());
		}
		for (const FKBoxElem& Element : Setup.AggGeom.BoxElems)
		{
			const FKBoxElem Box = Element.GetFinalScaled(Scale, FTransform::Identity);
			// The engine's own plane has a box of no thickness.
			const FVector Extent = (FVector(Box.X, Box.Y, Box.Z) * 0.5).ComponentMax(FVector(0.01));
			AddSimple(talus::Shape::create_box(Talus::to_vector(Extent)), Box.GetTransform());
		}
		for (const FKSphylElem& Element : Setup.AggGeom.SphylElems)
		{
			const FKSphylElem Capsule = Element.GetFinalScaled(Scale, FTransform::Identity);
			AddSimple(
				talus::Shape::create_capsule(Talus::to_length(Capsule.Radius), Talus::to_length(Capsule.Length * 0.5)),
				Capsule.GetTransform());
		}
		for (const talus::Shared<talus::Shape>& Hull : Known.Hulls)
		{
			Shapes.Add({Hull, Scaled, SimpleRole});
		}
	}
	for (const talus::Shared<talus::Shape>& Mesh : Known.Meshes)
	{
		Shapes.Add({Mesh, Scaled, bOnlyMeshes ? TALUS_COLLIDER_ROLE_BOTH : TALUS_COLLIDER_ROLE_COMPLEX});
	}
	return Shapes;
}

void FTalusShapes::Attach(talus::Body Body, const TArray<FTalusShape>& Shapes, const FTransform& Frame,
	const talus::ColliderDef& Def, const UObject* Caller)
{
	for (const FTalusShape& Each : Shapes)
	{
		const FTransform Placed = Talus::Unscaled(Each.Placement) * Frame;
		talus::ColliderDef Own = Def;
		Own.shape = Each.Shape;
		Own.role = Def.role == TALUS_COLLIDER_ROLE_BOTH ? Each.Role : Def.role;
		Own.offset = Talus::to_vector(Placed.GetLocation());
		Own.rotation = Talus::ToPose(Placed).rotation;
		Own.scale = Talus::to_direction(Each.Placement.GetScale3D());
		auto Made = talus::Collider::create(Body.world(), Body, Own);
		Talus::Succeeded(Made, Caller);
		Made->detach();
	}
}

void FTalusShapes::Prune()
{
	Talus::RemoveStaleKeys(Materials);
	Talus::RemoveStaleKeys(Cooked);
}
